import { InputError } from '../../core/failures.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import { GitHubRefusal, type PullRequest } from '../../ports/github.ts';
import { jobsDigest, recordOf, runWrite, withoutFailing } from '../comment/announce.ts';
import { RUN_MESSAGES } from '../comment/messages.ts';
import { isOpen, linkedRun, recordedSweeps } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import { hidden, Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { hasNoJobs } from '../end-run.ts';
import { onlyLinksDiffer } from '../links-only.ts';
import { carryOver } from '../reuse/carry-over.ts';
import { reuseOnPullRequest, type Reuse } from '../reuse/status.ts';
import { checkWrite } from './check-comment.ts';
import { stageConflict } from './conflict.ts';
import { decide, skipReasonOf, type PullRequestFacts } from './decision.ts';
import { clearedPlan, preflightChange, refusalOf, withPlan, type Planned, type Preflight } from './preflight.ts';
import { costAtMerge } from './push.ts';
import { revisionOf, skipFacts, type PullRequestRevision } from './revision.ts';
import { supersede } from './supersede.ts';

export interface PullRequestEvent {
  number: number;
  head: string;
  /** The payload's, such as `labeled`. */
  action: string;
  label?: string;
}

export interface SweepAsked {
  cause: PullRequestFacts['cause'];
  overrides?: Partial<Policy>;
  /** The workflow can hand carried results on, and nobody has asked for all jobs to run. */
  mayCarry: boolean;
}

function causeOf({ action, label }: PullRequestEvent, { settings }: PullRequestRevision): PullRequestFacts['cause'] {
  if (action === 'synchronize') return 'commits';
  if (label === undefined) return 'other';
  const asked = policyOf([label], settings);
  if (asked.label === undefined) return asked.modifiers.length > 0 ? 'modifier' : 'other-label';
  return action === 'labeled' ? 'primary-added' : 'primary-removed';
}

/** Asks GitHub, since the comment may be out of date: the sweep may have been re-run, killed, or unable to write. */
async function stateOfRun({ github }: GitHubContext, record: RunRecord): Promise<'running' | 'passed' | 'ended'> {
  const run = await github.runs.get(record.runId);
  if (run && run.status !== 'completed') return (await hasNoJobs(github, run)) ? 'ended' : 'running';
  const hasPassed = isOpen(record) ? run?.conclusion === 'success' : ['passed', 'reused'].includes(record.state);
  return hasPassed ? 'passed' : 'ended';
}

async function earlierSweep(
  context: GitHubContext,
  { head, settings }: PullRequestRevision,
  records: RunRecord[],
  plan: Plan | undefined,
): Promise<PullRequestFacts['earlier']> {
  // A dispatched run finds itself listed.
  const record = records.find(({ runId, attempt }) => runId !== context.run.runId || attempt > 0);
  if (!record || record.runId === context.run.runId) return undefined;
  const hasSameJobs = plan !== undefined && record.jobs === jobsDigest(plan);
  const same = hasSameJobs && record.head !== undefined && onlyLinksDiffer(context, settings, record.head, head);
  // Under a primary label, the state of a sweep of other jobs changes no decision, and is not worth an API call.
  if (!same && plan?.policy.label !== undefined) return undefined;
  return { state: await stateOfRun(context, record), same, byLabel: record.trigger === 'label' };
}

async function cancelSweeps(
  context: GitHubContext,
  pull: PullRequest,
  thread: Thread,
  recordedOnly?: boolean,
): Promise<void> {
  try {
    await supersede(context, pull, thread, recordedOnly);
  } catch (error) {
    if (!(pull.fork && error instanceof GitHubRefusal)) throw error;
    context.log.warning("a fork's token can't cancel its sweep; a maintainer can, on the run's page");
  }
}

/** The check of the part of the plan that is left to run. */
async function afterCarryOver(
  context: GitHubContext,
  checked: Preflight,
  thread: Thread,
): Promise<Preflight & Pick<Planned, 'carried'>> {
  if (!checked.plan) return checked;
  const { plan, carried } = await carryOver(context, checked.plan, await recordedSweeps(thread));
  return carried.length > 0 ? { ...withPlan(checked, plan), carried } : checked;
}

/** Checks a revision, and gives its plan what later jobs need to know of the pull request. */
async function checkRevision(
  context: GitHubContext,
  revision: PullRequestRevision,
  asked: SweepAsked,
): Promise<Preflight> {
  const { pull, options } = revision;
  const checked = await preflightChange(context, options, asked.overrides);
  if (!checked.plan) return checked;
  const trigger = asked.cause === 'approval' ? 'approval' : 'label';
  const cost = { ...checked.plan.cost, atMerge: costAtMerge(context, options, checked.plan) };
  return { ...checked, plan: { ...checked.plan, cost, repo: context.github.repo, pullRequest: pull.number, trigger } };
}

/** Decides, cancels what the decision replaces, and stages the check for the comment. */
export async function sweepPullRequest(
  context: GitHubContext,
  revision: PullRequestRevision,
  asked: SweepAsked,
): Promise<Planned> {
  const { github, run } = context;
  const { pull, head, settings } = revision;
  const { cause } = asked;
  const approved = cause === 'approval';
  const whole = await checkRevision(context, revision, asked);
  const thread = new Thread(github, pull.number);
  const records = await recordedSweeps(thread);
  const isDispatching = settings['pull-requests']['dispatch-sweeps'];
  // An earlier label's run may have dispatched its sweep after this run began.
  const isOfOldLabel = ({ name }: RunRecord): boolean =>
    isDispatching && cause === 'primary-added' && name !== whole.plan?.policy.label;
  const later = records.filter((record) => record.runId > run.runId && record.head === head && !isOfOldLabel(record));
  const outdated = head !== pull.head.sha || later.length > 0;
  // A fork's own run has a token that can't write; its check reaches the comment from `workflow_run`.
  const mayWrite = (approved || !pull.fork) && !outdated;
  const earlier = await earlierSweep(context, revision, records, whole.plan);
  // Approving a commit whose sweep has passed is like adding the label anew.
  const mayCarry = asked.mayCarry && mayWrite && !(approved && earlier?.same && earlier.state === 'passed');
  const isOverBudget = whole.diagnostics.some(({ rule }) => rule === 'plan/budget');
  let checked: Preflight & Pick<Planned, 'carried'> =
    mayCarry && isOverBudget ? await afterCarryOver(context, whole, thread) : whole;

  const reuse: Reuse =
    cause === 'commits' && mayWrite ? await reuseOnPullRequest(context, pull, thread) : { status: 'none' };
  const dispatches = isDispatching && Boolean(whole.plan?.jobs.length);
  const known = { event: 'pull-request', cause, outdated, earlier, reuse: reuse.status, dispatches } as const;
  let decision = decide({ ...known, ...skipFacts(context, revision, checked) });
  if (decision.action === 'cancel' || decision.action === 'sweep')
    await cancelSweeps(context, pull, thread, approved && isDispatching);
  // The jobs that a cancelled sweep had finished can be carried over too, but only now that it has its report.
  if (decision.action === 'sweep' && mayCarry) checked = await afterCarryOver(context, whole, thread);
  const facts = skipFacts(context, revision, checked);
  decision = decide({ ...known, ...facts });
  if (!mayWrite) return { decision, thread };

  const plan = clearedPlan(checked);
  const starts = decision.action === 'sweep' || decision.action === 'dispatch';
  const isSkipped = decision.action === 'check-only' || decision.action === 'cancel' || !plan;
  const state = { skipReason: isSkipped ? skipReasonOf(facts) : undefined, hasSweep: starts || records.length > 0 };
  thread.stage(checkWrite(context, head, checked, state));
  await stageConflict(context, pull, thread);
  // The follow-up writes it again when this run has ended. Until then, it would describe an earlier commit.
  if (decision.action === 'sweep' && cause === 'commits') thread.stage({ section: 'sign-off', content: hidden });
  if (!plan) {
    if (decision.action !== 'check-only' || !facts.hasPrimaryLabel) return { decision, thread };
    await withoutFailing(context, thread.save());
    const { failure, reason } = refusalOf(checked);
    // On a pull request's own run, check-changelog has annotated the lines already.
    throw approved ? failure : new InputError(`no sweep starts: ${reason.en}`);
  }
  if (decision.action === 'dispatch') {
    const order = {
      head,
      label: plan.policy.label ?? '',
      carryOver: mayCarry && settings['pull-requests']['carry-over'],
    };
    return { decision, order, thread };
  }
  if (decision.action === 'sweep' && plan.jobs.length > 0) return { decision, plan, carried: checked.carried, thread };
  if (decision.action === 'sweep')
    thread.stage(runWrite(github, { record: recordOf(plan, run, 'passed'), text: RUN_MESSAGES.empty }));
  // A sweep that is still running keeps its section, so that it can report.
  const isRunning = async (): Promise<boolean> => !!records[0] && (await stateOfRun(context, records[0])) === 'running';
  if (decision.action === 'reuse' && reuse.status === 'holds' && !(await isRunning())) {
    const text = RUN_MESSAGES.reused(linkedRun(github, reuse.runId));
    thread.stage(runWrite(github, { record: recordOf(plan, run, 'reused'), text }));
  }
  return { decision, thread };
}

/** `carries` says whether the workflow can hand carried results on. */
export async function planPullRequest(
  context: GitHubContext,
  event: PullRequestEvent,
  carries: boolean,
): Promise<Planned> {
  const pull = await context.github.pulls.get(event.number);
  // Nothing is read from git for this: the branches may be gone.
  if (pull.state === 'closed') {
    const thread = new Thread(context.github, pull.number);
    await cancelSweeps(context, pull, thread);
    return { decision: decide({ event: 'closed' }), thread };
  }
  const revision = await revisionOf(context, pull, event.head);
  const cause = causeOf(event, revision);
  return sweepPullRequest(context, revision, { cause, mayCarry: carries && cause !== 'primary-added' });
}
