import { InputError, UsageError } from '../core/failures.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { openPlan } from '../plan/read.ts';
import type { Context } from '../ports/context.ts';
import type { GitHub } from '../ports/github.ts';
import type { GitHubContext } from '../pull-requests/context.ts';
import { actionContext, input, requiredInput } from './action.ts';
import { eventValue, workflow, workflowRepository } from './event.ts';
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

/** The input `plan`. Workflows of earlier releases do not check its digest, so at least its pull request must fit. */
export function eventPlan(context: Context): Plan {
  const plan = openPlan(context, requiredInput('plan'));
  const own = Number(eventValue('inputs', 'pr') ?? eventValue('pull_request', 'number'));
  if (own > 0 && (plan.pullRequest ?? own) !== own)
    throw new InputError(`the plan is for #${plan.pullRequest}, but this run is for #${own}`);
  return plan;
}
