import { UsageError } from '../core/failures.ts';
import type { Step } from '../pull-requests/comment/announce.ts';
import type { Desk } from '../pull-requests/context.ts';
import { actionContext, input } from './action.ts';
import { openDesk } from './desk.ts';
import { currentRun, openGitHub } from './github.ts';

/** For the actions of a sweep's hosted jobs. */
export function openStep(): Step<Desk> {
  const context = actionContext();
  const run = currentRun();
  if (!run) throw new UsageError('GITHUB_RUN_ID is not set; this action runs only in a workflow');
  const github = openGitHub(context, { token: input('token') });
  return { context: openDesk(context, github), github, run };
}
