import * as core from '@actions/core';
import { askForFollowUp } from '../../commands/follow-up/ask.ts';
import { openPlan } from '../../commands/open.ts';
import { publish } from '../../commands/sweep/announce.ts';
import { conclusionOf } from '../../commands/sweep/conclude.ts';
import { InputError } from '../../diagnostics/failures.ts';
import { readSummary } from '../../results/summary.ts';
import { input, requiredInput, runAction } from '../action.ts';
import { openStep } from '../sweep-step.ts';

const STAGES = ['plan', 'gate', 'stage', 'fetch', 'report', 'save'] as const;

runAction(async () => {
  const step = openStep();
  const { context, github } = step;
  const plan = openPlan(context, requiredInput('plan'));
  const report = input('report');
  const bytes = report === undefined ? undefined : context.files.read(report);
  const update = conclusionOf(step, plan, {
    stages: Object.fromEntries(STAGES.map((stage) => [stage, input(`${stage}-result`)])),
    results: requiredInput('results'),
    summary: bytes && readSummary('the report', bytes),
  });
  const { state } = update.record;
  core.setOutput('state', state);
  await publish(github, plan.pullRequest, update);
  if (plan.trigger === 'approval') await askForFollowUp(github, step.run.runId);
  if (state === 'passed' || state === 'reused') return;
  throw new InputError(bytes ? `the sweep ended as ${state}` : `${state}: ${update.text.en.replace(/\n+|\*\*/g, ' ')}`);
});
