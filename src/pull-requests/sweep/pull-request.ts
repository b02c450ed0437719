import { InputError } from '../../core/failures.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import { GitHubRefusal, type PullRequest } from '../../ports/github.ts';
import { announceState, jobsDigest, withoutFailing } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { linkedRun, recordedSweeps } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import type { GitHubContext } from '../context.ts';
import { onlyLinksDiffer } from '../links-only.ts';
import { reuseOnPullRequest, type Reuse } from '../reuse/status.ts';
import { revisionOf, skipFacts, writeCheck, type PullRequestRevision } from './check-comment.ts';
import { decide, skipReasonOf, type PullRequestFacts } from './decision.ts';
import { clearedPlan, preflightChange, refusalOf, type Planned } from './preflight.ts';
import { supersede } from './supersede.ts';

export interface PullRequestEvent {
  number: number;
  head: string;
  /** The payload's, such as `labeled`. */
  action: string;
  label?: string;
}

function causeOf({ action, label }: PullRequestEvent, { settings }: PullRequestRevision): PullRequestFacts['cause'] {
  if (action === 'synchronize') return 'commits';
  if (label === undefined) return 'other';
  if (policyOf([label], settings).label === undefined) return 'other-label';
  return action === 'labeled' ? 'primary-added' : 'primary-removed';
}

/** The comment says how a sweep ended, but only GitHub knows whether it is running: it may have been re-run, or killed. */
async function earlierSweep(
  context: GitHubContext,
  { head, settings }: PullRequestRevision,
  record: RunRecord | undefined,
  plan: Plan | undefined,
): Promise<PullRequestFacts['earlier']> {
  const { github, run } = context;
  if (!record || record.runId === run.runId) return undefined;
  const status = (await github.runs.get(record.runId))?.status ?? 'completed';
  const ended = record.state === 'passed' || record.state === 'reused' ? 'passed' : 'ended';
  const hasSameJobs = plan !== undefined && record.jobs === jobsDigest(plan);
  return {
    state: status === 'completed' ? ended : 'running',
    same: hasSameJobs && record.head !== undefined && onlyLinksDiffer(context, settings, record.head, head),
    byLabel: record.trigger === 'label',
  };
}

async function cancelSweeps(context: GitHubContext, pull: PullRequest, records: RunRecord[]): Promise<void> {
  try {
    await supersede(context, pull, records);
  } catch (error) {
    if (!(pull.fork && error instanceof GitHubRefusal)) throw error;
    context.log.warning("a fork's token can't cancel its sweep; a maintainer can, on the run's page");
  }
}

/** Decides, cancels what the decision replaces, and writes the check to the comment. */
export async function sweepPullRequest(
  context: GitHubContext,
  revision: PullRequestRevision,
  cause: PullRequestFacts['cause'],
  overrides?: Partial<Policy>,
): Promise<Planned> {
  const { github, run } = context;
  const { pull, head } = revision;
  const approved = cause === 'approval';
  const checked = await preflightChange(context, revision.options, overrides);
  const origin = { repo: github.repo, pullRequest: pull.number, trigger: approved ? 'approval' : 'label' } as const;
  const cleared = clearedPlan(checked);
  const plan = cleared && { ...cleared, ...origin };
  const records = await recordedSweeps(github, pull.number);
  const outdated = head !== pull.head.sha || records.some(({ runId }) => runId > run.runId);
  // A fork's own run has a token that can't write; its check reaches the comment from `workflow_run`.
  const mayWrite = approved || !pull.fork;
  const reuse: Reuse =
    cause === 'commits' && mayWrite && !outdated ? await reuseOnPullRequest(context, pull) : { status: 'none' };
  const facts: PullRequestFacts = {
    ...(await skipFacts(github, revision, checked)),
    event: 'pull-request',
    cause,
    outdated,
    earlier: await earlierSweep(context, revision, records[0], checked.plan),
    reuse: reuse.status,
  };
  const decision = decide(facts);
  if (mayWrite && !outdated) {
    const isSkipped = decision.action === 'check-only' || decision.action === 'cancel' || !plan;
    await withoutFailing(context, writeCheck(context, revision, checked, isSkipped ? skipReasonOf(facts) : undefined));
  }
  if (decision.action === 'cancel' || decision.action === 'sweep') await cancelSweeps(context, pull, records);
  if (decision.action === 'sweep' && plan) {
    if (plan.jobs.length > 0) return { decision, plan };
    await announceState(context, plan, 'passed', RUN_MESSAGES.empty);
  }
  // A sweep that is still running keeps its section, so that it can report.
  if (decision.action === 'reuse' && reuse.status === 'holds' && plan && facts.earlier?.state !== 'running') {
    await announceState(context, plan, 'reused', RUN_MESSAGES.reused(linkedRun(github, reuse.runId)));
  }
  if (decision.action === 'check-only' && !plan && facts.hasPrimaryLabel && mayWrite) {
    const { failure, reason } = refusalOf(checked);
    // On a pull request's own run, check-changelog has annotated the lines already.
    throw approved ? failure : new InputError(`no sweep starts: ${reason.en}`);
  }
  return { decision };
}

export async function planPullRequest(context: GitHubContext, event: PullRequestEvent): Promise<Planned> {
  const pull = await context.github.pulls.get(event.number);
  // Nothing is read from git for this: the branches may be gone.
  if (pull.state === 'closed') {
    await cancelSweeps(context, pull, await recordedSweeps(context.github, pull.number));
    return { decision: decide({ event: 'closed' }) };
  }
  const revision = await revisionOf(context, pull, event.head);
  return sweepPullRequest(context, revision, causeOf(event, revision));
}
