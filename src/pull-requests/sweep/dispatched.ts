import type { Bilingual } from '../../core/diagnostic.ts';
import { Failure, FindingsError, InputError, UsageError } from '../../core/failures.ts';
import type { GitHub, PullRequest } from '../../ports/github.ts';
import { publish, recordOf, runWrite, withoutFailing } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { isOpen, recordedSweeps } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import type { Planned } from './preflight.ts';
import { sweepPullRequest } from './pull-request.ts';
import { checkRequest, isOwnSweep, labelsOf, overridesOf, planRequest, type RunRequest } from './request.ts';
import { revisionOf } from './revision.ts';

async function resolve(github: GitHub, input: string, ref: string): Promise<string> {
  const commit = await github.commits.get(ref);
  if (!commit)
    throw new InputError(`\`${input}\` is \`${ref}\`, which is not a commit, branch or tag of ${github.repo}`);
  return commit;
}

/** Resolved once, so that a branch that moves during the run changes nothing. */
async function measuredCommit(github: GitHub, request: RunRequest, pull?: PullRequest): Promise<string | undefined> {
  const ref = request.ref && (await resolve(github, 'ref', request.ref));
  const other = request.changelogHead && (await resolve(github, 'changelog-head-ref', request.changelogHead));
  if (ref && other && ref !== other)
    throw new UsageError(
      '`ref` and `changelog-head-ref` are different commits; entries are measured at their own commit, so give only one',
    );
  if (!ref && !other && pull?.fork)
    throw new UsageError("a fork's head can change at any moment; give the commit that you have read in `ref`");
  return ref || other || pull?.head.sha;
}

/** Replaces any "dispatched" state in the comment. A sweep that is still running keeps its section, for its report. */
async function sayNotStarted(github: GitHub, pullRequest: number, record: RunRecord, text: Bilingual): Promise<void> {
  const thread = new Thread(github, pullRequest);
  const [latest] = record.trigger === 'targeted' ? [] : await recordedSweeps(thread);
  if (!latest || latest.runId === record.runId || !isOpen(latest)) thread.stage(runWrite(github, { record, text }));
  await thread.save();
}

async function runTargeted(
  context: GitHubContext,
  request: RunRequest,
  pull: PullRequest | undefined,
  head: string,
): Promise<Planned> {
  const { github } = context;
  const branch = pull?.base.ref ?? (await github.branches.defaultName());
  const tip = (await github.branches.tip(branch)) ?? pull?.base.sha ?? 'HEAD';
  const base = request.base === undefined ? tip : await resolve(github, 'changelog-base-ref', request.base);
  const resolved = { base, head, settingsFrom: tip, labels: pull?.labels, repo: github.repo, server: github.server };
  const origin = { repo: github.repo, pullRequest: request.pr, trigger: 'targeted', title: request.title } as const;
  const plan = { ...(await planRequest(context, request, resolved)), ...origin };
  if (plan.jobs.length > 0) return { decision: { action: 'sweep' }, plan };
  await publish(context, request.pr, { record: recordOf(plan, context.run, 'passed'), text: RUN_MESSAGES.empty });
  return { decision: { action: 'nothing', why: 'no-jobs' } };
}

async function runApproved(
  context: GitHubContext,
  request: RunRequest,
  pull: PullRequest,
  record: RunRecord & { head: string },
): Promise<Planned> {
  const { github } = context;
  // The run that a removed label starts may be older than this one, and then does not cancel it.
  const lacksLabel = request.isByLabel && !pull.labels.includes(request.label ?? '');
  if (pull.state === 'closed' || pull.head.sha !== record.head || lacksLabel) {
    const cancelled: RunRecord = { ...record, state: 'cancelled' };
    await withoutFailing(context, sayNotStarted(github, pull.number, cancelled, RUN_MESSAGES.outdated));
    return { decision: { action: 'nothing', why: 'outdated' } };
  }
  const { options, ...revision } = await revisionOf(context, pull, record.head);
  const base = request.base === undefined ? options.base : await resolve(github, 'changelog-base-ref', request.base);
  const labels = labelsOf(request, pull.labels, revision.settings, true);
  const overrides = overridesOf(request, revision.settings);
  const asked = { cause: 'approval', overrides, mayCarry: request.carryOver } as const;
  return sweepPullRequest(context, { ...revision, options: { ...options, base, labels } }, asked);
}

/** `ownCommit` is the workflow's, which is measured when the inputs name no other. */
export async function planDispatched(context: GitHubContext, request: RunRequest, ownCommit: string): Promise<Planned> {
  const { github, run } = context;
  const { pr, label, title } = request;
  checkRequest(request);
  const pull = pr === undefined ? undefined : await github.pulls.get(pr);
  const isSweep = pull !== undefined && isOwnSweep(request);
  const trigger = isSweep ? 'approval' : 'targeted';
  const record: RunRecord = { ...run, state: 'failed', trigger, name: isSweep ? label : title };
  try {
    const head = (record.head = (await measuredCommit(github, request, pull)) ?? ownCommit);
    return await (isSweep
      ? runApproved(context, request, pull, { ...record, head })
      : runTargeted(context, request, pull, head));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const found = error instanceof FindingsError ? error.diagnostics[0]?.message : undefined;
    const reason = found ?? { en: error.message, zh: `运行未能启动（${error.message}）` };
    if (pull) await withoutFailing(context, sayNotStarted(github, pull.number, record, RUN_MESSAGES.refused(reason)));
    throw error;
  }
}
