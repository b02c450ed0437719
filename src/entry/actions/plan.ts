import { matricesOf, NO_MATRICES } from '../../cluster/matrices.ts';
import { digestOfBytes } from '../../core/digest.ts';
import { UsageError } from '../../core/failures.ts';
import { parseJson, toJson } from '../../core/json.ts';
import { PLAN_FILE } from '../../core/names.ts';
import type { Value } from '../../core/values.ts';
import { assertWithinLimits } from '../../plan/command.ts';
import { costSummary } from '../../plan/cost-text.ts';
import { announce, runWrite, startOf, withoutFailing } from '../../pull-requests/comment/announce.ts';
import type { GitHubContext } from '../../pull-requests/context.ts';
import { dispatchSweep } from '../../pull-requests/dispatch/sweep.ts';
import { savePlan } from '../../pull-requests/report/save.ts';
import { decisionText } from '../../pull-requests/sweep/decision.ts';
import { planDispatched } from '../../pull-requests/sweep/dispatched.ts';
import type { Planned } from '../../pull-requests/sweep/preflight.ts';
import { planPullRequest } from '../../pull-requests/sweep/pull-request.ts';
import { planPush } from '../../pull-requests/sweep/push.ts';
import { planScheduled } from '../../pull-requests/sweep/scheduled.ts';
import { LABEL_DISPATCH_PREFIX } from '../../pull-requests/workflows.ts';
import { booleanInput, input, runAction, setOutputs } from '../action.ts';
import { dispatchRequest } from '../dispatch-inputs.ts';
import { changeEvent, eventText, eventValue, isDefaultBranchEvent, workflow } from '../event.ts';
import { actionGitHubContext } from '../github-context.ts';
import { requireRunArtifacts } from '../run-artifacts.ts';

async function planEvent(context: GitHubContext, uploads: boolean): Promise<Planned & { background?: boolean }> {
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
    const carryOver = request.carryOver && uploads;
    return {
      ...(await planDispatched(context, { ...request, carryOver }, sha || 'HEAD')),
      background: request.background,
    };
  }
  if (name === 'schedule') return planScheduled(context, sha || 'HEAD');
  const event = changeEvent();
  if (name === 'pull_request' && event?.kind === 'pull-request')
    return planPullRequest(
      context,
      { ...event, action: eventText('action') ?? '', label: eventText('label', 'name') },
      uploads,
    );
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
  const { github, run, log } = context;
  const uploads = booleanInput('upload');
  const { decision, plan, carried, order, thread, background = false } = await planEvent(context, uploads);
  log.notice(decisionText(decision));
  const starting = decision.action === 'sweep' ? plan : undefined;
  const text = plan && toJson(plan);
  const planDigest = text === undefined ? '' : digestOfBytes(text);
  try {
    if (order && thread)
      await dispatchSweep(context, thread, order, `${LABEL_DISPATCH_PREFIX}${run.runId}-${run.attempt}`);
    if (starting) {
      assertWithinLimits(context, starting);
      log.info(costSummary(starting.cost).en);
    }
    const choices = { planDigest, background, runsLastShards: booleanInput('last-shards') };
    const matrices = starting ? matricesOf(starting, choices) : NO_MATRICES;
    if (text !== undefined) context.files.write(PLAN_FILE, text);
    if (plan && uploads) await savePlan(context, await requireRunArtifacts(), carried);
    const outputs = { plan: plan ? PLAN_FILE : '', 'plan-digest': planDigest, 'reused-run': plan?.reusedRun ?? '' };
    setOutputs({ decision: decision.action, ...outputs, ...matrices });
    // A sweep's start shares one edit of the comment with its check.
    if (starting && thread) thread.stage(runWrite(github, startOf(starting, run)));
    else if (starting) await announce(context, starting, false);
  } finally {
    if (thread) await withoutFailing(context, thread.save());
  }
});
