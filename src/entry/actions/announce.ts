import { openPlan } from '../../plan/open.ts';
import { announce } from '../../pull-requests/comment/announce.ts';
import { booleanInput, requiredInput, runAction } from '../action.ts';
import { openStep } from '../sweep-step.ts';

runAction(async () => {
  const step = openStep();
  await announce(step, openPlan(step.context, requiredInput('plan')), booleanInput('admitted'));
});
