import { openPlan } from '../../plan/read.ts';
import { announce } from '../../pull-requests/comment/announce.ts';
import { booleanInput, requiredInput, runAction } from '../action.ts';
import { actionGitHubContext } from '../github-context.ts';

runAction(async () => {
  const context = actionGitHubContext();
  await announce(context, openPlan(context, requiredInput('plan')), booleanInput('admitted'));
});
