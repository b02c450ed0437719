import { matricesOf, NO_MATRICES } from '../../cluster/matrices.ts';
import { UsageError } from '../../core/failures.ts';
import { parseJson, toJson } from '../../core/json.ts';
import { ARTIFACTS, OWN_FOLDER } from '../../core/names.ts';
import type { Value } from '../../core/values.ts';
import { assertWithinLimits } from '../../plan/command.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { GitHubContext } from '../../pull-requests/context.ts';
import { decisionText } from '../../pull-requests/sweep/decision.ts';
import { planDispatched } from '../../pull-requests/sweep/dispatched.ts';
import type { Planned } from '../../pull-requests/sweep/preflight.ts';
import { planPullRequest } from '../../pull-requests/sweep/pull-request.ts';
import { planPush } from '../../pull-requests/sweep/push.ts';
import { planScheduled } from '../../pull-requests/sweep/scheduled.ts';
import { booleanInput, input, runAction, setOutputs } from '../action.ts';
import { dispatchRequest } from '../dispatch-inputs.ts';
import { changeEvent, eventText, eventValue, isDefaultBranchEvent, workflow } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';

const PLAN_FILE = `${OWN_FOLDER}/${ARTIFACTS.plan.file}`;

async function planEvent(context: GitHubContext): Promise<Planned & { background?: boolean }> {
  const { eventName: name, sha } = workflow();
  const requestJson = input('request');
  const isOnDefaultBranch = name === 'push' && (await isDefaultBranchEvent(context.github));
  if (requestJson !== undefined && isOnDefaultBranch)
    throw new UsageError(
      'the results of a push to the default branch become the baseline, so it may not call e2e-tests.yml; use actions/dispatch',
    );
  if (requestJson !== undefined || name === 'workflow_dispatch') {
    const inputs =
      requestJson === undefined ? eventValue('inputs') : parseJson('the input `request`', Buffer.from(requestJson));
    const request = dispatchRequest(inputs as Value | undefined);
    return { ...(await planDispatched(context, request, sha || 'HEAD')), background: request.background };
  }
  if (name === 'schedule') return planScheduled(context, sha || 'HEAD');
  const event = changeEvent();
  if (name === 'pull_request' && event?.kind === 'pull-request')
    return planPullRequest(context, { ...event, action: eventText('action') ?? '', label: eventText('label', 'name') });
  if (name !== 'push')
    throw new UsageError(
      `a sweep starts from pull_request, push, schedule or workflow_dispatch, not from \`${name || ''}\``,
    );
  if (!isOnDefaultBranch)
    throw new UsageError(
      `only pushes to ${await context.github.branches.defaultName()}, the default branch, are swept; correct \`on.push.branches\``,
    );
  // A branch's first push has nothing to be compared with.
  return event?.kind === 'push' ? planPush(context, event) : { decision: { action: 'nothing', why: 'no-jobs' } };
}

runAction(async () => {
  const context = actionGitHubContext();
  const { decision, plan, background = false } = await planEvent(context);
  context.log.notice(decisionText(decision));
  const runs = plan !== undefined && decision.action === 'sweep';
  if (runs) {
    assertWithinLimits(context, plan);
    context.log.info(costSummary(plan.cost).en);
  }
  const matrices = runs ? matricesOf(plan, { background, runsLastShards: booleanInput('last-shards') }) : NO_MATRICES;
  if (plan) context.files.write(PLAN_FILE, toJson(plan));
  const outputs = { decision: decision.action, plan: plan ? PLAN_FILE : '', 'reused-run': plan?.reusedRun ?? '' };
  setOutputs({ ...outputs, ...matrices });
});
