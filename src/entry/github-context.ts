import { UsageError } from '../core/failures.ts';
import type { GitHub } from '../ports/github.ts';
import type { GitHubContext } from '../pull-requests/context.ts';
import { actionContext, input } from './action.ts';
import { workflow, workflowRepository } from './event.ts';
import { openGitHub } from './github.ts';

/** From an action's inputs `token` and `team-token`, where it declares them. */
export function actionGitHubContext(): GitHubContext {
  const context = actionContext();
  const { runId, runAttempt } = workflow();
  if (!(runId > 0)) throw new UsageError('GITHUB_RUN_ID is not set; this action runs only in a workflow');
  const open = (token?: string): GitHub => openGitHub(context, { ...workflowRepository(), token });
  const teams = input('team-token') === undefined ? undefined : open(input('team-token')).people;
  return { ...context, github: open(input('token')), run: { runId, attempt: runAttempt || 1 }, teams };
}
