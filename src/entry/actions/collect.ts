import { openPlan } from '../../plan/read.ts';
import { collectJob } from '../../results/commands/collect.ts';
import { actionContext, requiredInput, runAction, setOutputs } from '../action.ts';

runAction(() => {
  const context = actionContext();
  const options = { plan: openPlan(context, requiredInput('plan')), results: requiredInput('results') };
  const artifact = collectJob(context, options, requiredInput('job'), requiredInput('output'));
  setOutputs({ path: artifact?.folder ?? '', artifact: artifact?.name ?? '' });
  context.log.info(artifact ? `wrote ${artifact.name}` : 'the job left no rows');
});
