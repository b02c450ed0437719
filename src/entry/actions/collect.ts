import * as core from '@actions/core';
import { openPlan } from '../../plan/read.ts';
import { collectJob } from '../../results/commands/collect.ts';
import { actionContext, requiredInput, runAction } from '../action.ts';

runAction(() => {
  const context = actionContext();
  const options = { plan: openPlan(context, requiredInput('plan')), results: requiredInput('results') };
  const artifact = collectJob(context, options, requiredInput('job'), requiredInput('output'));
  core.setOutput('path', artifact?.folder ?? '');
  core.setOutput('artifact', artifact?.name ?? '');
  context.log.info(artifact ? `wrote ${artifact.name}` : 'the job left no rows');
});
