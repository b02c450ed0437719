import type { ReviewDesk } from '../pull-requests/sign-off/verify.ts';
import { actionContext, input } from './action.ts';
import { openDesk } from './desk.ts';
import { openGitHub } from './github.ts';

/** From an action's inputs `token` and `team-token`. */
export function actionReviewDesk(): ReviewDesk {
  const context = actionContext();
  const token = input('team-token');
  const teams = token === undefined ? undefined : openGitHub(context, { token }).people;
  return { ...openDesk(context, openGitHub(context, { token: input('token') })), teams };
}
