import { announce } from '../../pull-requests/comment/announce.ts';
import { booleanInput, runAction } from '../action.ts';
import { actionGitHubContext, eventPlan } from '../github-context.ts';

runAction(async () => {
  const context = actionGitHubContext();
  await announce(context, eventPlan(context), booleanInput('admitted'));
});
