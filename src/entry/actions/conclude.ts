import { awaitResult, InputError } from '../../core/failures.ts';
import { publish } from '../../pull-requests/comment/announce.ts';
import { fetchGates } from '../../pull-requests/report/fetch.ts';
import { conclusionOf, STAGES, type StageResults } from '../../pull-requests/sweep/conclude.ts';
import { askForFollowUp } from '../../pull-requests/workflows.ts';
import { readSummary } from '../../results/report/summary.ts';
import { input, optionalBooleanInput, requiredInput, runAction, setOutputs } from '../action.ts';
import { actionGitHubContext, eventPlan } from '../github-context.ts';
import { openRunArtifacts } from '../run-artifacts.ts';

runAction(async () => {
  const context = actionGitHubContext();
  const plan = eventPlan(context);
  const [report, results] = [input('report'), requiredInput('results')];
  const bytes = report === undefined ? undefined : context.files.read(report);
  const stages: StageResults = Object.fromEntries(STAGES.map((stage) => [stage, input(`${stage}-result`)]));
  const artifacts = [stages.gate, stages.telemetry].includes('failure') ? await openRunArtifacts() : undefined;
  if (artifacts) await fetchGates(artifacts, plan, results);
  const summary = bytes && readSummary('the report', bytes);
  const update = conclusionOf(context, plan, {
    stages,
    cancelled: optionalBooleanInput('run-cancelled'),
    results,
    summary,
  });
  const { state } = update.record;
  setOutputs({ state });
  await publish(context, plan.pullRequest, update);
  if (plan.trigger === 'approval') {
    const { error } = await awaitResult(askForFollowUp(context.github, context.run.runId));
    if (error) context.log.warning(`the follow-up was not started: ${error.message}`);
  }
  if (state === 'passed' || state === 'reused') return;
  throw new InputError(bytes ? `the sweep ended as ${state}` : `${state}: ${update.text.en.replace(/\n+|\*\*/g, ' ')}`);
});
