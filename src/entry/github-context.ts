import { UsageError } from '../core/failures.ts';
import type { GitHubContext } from '../pull-requests/context.ts';
import { actionContext, input } from './action.ts';
import { currentRun, openGitHub } from './github.ts';

/** From an action's inputs `token` and `team-token`, where it declares them. */
export function actionGitHubContext(): GitHubContext {
  const context = actionContext();
  const run = currentRun();
  if (!run) throw new UsageError('GITHUB_RUN_ID is not set; this action runs only in a workflow');
  const token = input('team-token');
  const teams = token === undefined ? undefined : openGitHub(context, { token }).people;
  return { ...context, github: openGitHub(context, { token: input('token') }), run, teams };
}
