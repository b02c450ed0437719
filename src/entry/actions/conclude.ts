import { InputError } from '../../core/failures.ts';
import { openPlan } from '../../plan/read.ts';
import { publish } from '../../pull-requests/comment/announce.ts';
import { conclusionOf } from '../../pull-requests/sweep/conclude.ts';
import { askForFollowUp } from '../../pull-requests/workflows.ts';
import { readSummary } from '../../results/report/summary.ts';
import { input, requiredInput, runAction, setOutputs } from '../action.ts';
import { actionGitHubContext } from '../github-context.ts';

const STAGES = ['plan', 'gate', 'stage', 'fetch', 'report', 'save'] as const;

runAction(async () => {
  const context = actionGitHubContext();
  const { github } = context;
  const plan = openPlan(context, requiredInput('plan'));
  const report = input('report');
  const bytes = report === undefined ? undefined : context.files.read(report);
  const update = conclusionOf(context, plan, {
    stages: Object.fromEntries(STAGES.map((stage) => [stage, input(`${stage}-result`)])),
    results: requiredInput('results'),
    summary: bytes && readSummary('the report', bytes),
  });
  const { state } = update.record;
  setOutputs({ state });
  await publish(github, plan.pullRequest, update);
  if (plan.trigger === 'approval') await askForFollowUp(github, context.run.runId);
  if (state === 'passed' || state === 'reused') return;
  throw new InputError(bytes ? `the sweep ended as ${state}` : `${state}: ${update.text.en.replace(/\n+|\*\*/g, ' ')}`);
});
