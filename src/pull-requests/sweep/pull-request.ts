import { InputError } from '../../core/failures.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import { Refusal, type PullRequest } from '../../ports/github.ts';
import { jobsDigest, publish, recordOf, runLinker, withoutFailing, type Step } from '../comment/announce.ts';
import { NEWS } from '../comment/messages.ts';
import { runsIn } from '../comment/run-sections.ts';
import type { RunRecord } from '../comment/runs.schema.ts';
import { readSections } from '../comment/store.ts';
import type { Desk } from '../context.ts';
import { onlyLinksDiffer } from '../links-only.ts';
import { reuseOnPullRequest, type Reuse } from '../reuse/status.ts';
import { holdFacts, subjectOf, writeCheck, type Subject } from './check-comment.ts';
import { decide, holdOf, type PullRequestFacts } from './decision.ts';
import { clearedPlan, refusalOf, vetChange, type Planned } from './preflight.ts';
import { supersede } from './supersede.ts';

export interface PullRequestEvent {
  number: number;
  head: string;
  /** The payload's, such as `labeled`. */
  action: string;
  label?: string;
}

function causeOf({ action, label }: PullRequestEvent, { settings }: Subject): PullRequestFacts['cause'] {
  if (action === 'synchronize') return 'commits';
  if (label === undefined || policyOf([label], settings).label === undefined) return 'other';
  return action === 'labeled' ? 'primary-added' : 'primary-removed';
}

/** The comment says how a sweep ended, but only GitHub knows whether it is going: it may have been re-run, or killed. */
async function earlierSweep(
  { context, github, run }: Step<Desk>,
  { head, settings }: Subject,
  record: RunRecord | undefined,
  plan: Plan | undefined,
): Promise<PullRequestFacts['earlier']> {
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

async function cancelSweeps(step: Step, pull: PullRequest, records: RunRecord[]): Promise<void> {
  try {
    await supersede(step, pull, records);
  } catch (error) {
    if (!(pull.fork && error instanceof Refusal)) throw error;
    step.context.log.warning("a fork's token can't cancel its sweep; a maintainer can, on the run's page");
  }
}

/** Decides, cancels what the decision replaces, and writes the check to the comment. */
export async function sweepPullRequest(
  step: Step<Desk>,
  subject: Subject,
  cause: PullRequestFacts['cause'],
  overrides?: Partial<Policy>,
): Promise<Planned> {
  const { context, github, run } = step;
  const { pull, head } = subject;
  const approved = cause === 'approval';
  const vetted = vetChange(context, subject.options, overrides);
  const origin = { repo: github.repo, pullRequest: pull.number, trigger: approved ? 'approval' : 'label' } as const;
  const cleared = clearedPlan(vetted);
  const plan = cleared && { ...cleared, ...origin };
  const records = runsIn((await readSections(github, pull.number)).sweep);
  const outdated = head !== pull.head.sha || records.some(({ runId }) => runId > run.runId);
  // A fork's own run has a token that can't write; its check reaches the comment from `workflow_run`.
  const mayWrite = approved || !pull.fork;
  const reuse: Reuse =
    cause === 'commits' && mayWrite && !outdated ? await reuseOnPullRequest(context, pull) : { standing: 'none' };
  const facts: PullRequestFacts = {
    ...(await holdFacts(github, subject, vetted)),
    event: 'pull-request',
    cause,
    outdated,
    earlier: await earlierSweep(step, subject, records[0], vetted.plan),
    reuse: reuse.standing,
  };
  const decision = decide(facts);
  const say = (writing: Promise<void>): Promise<void> => withoutFailing(context, writing);

  if (mayWrite && !outdated) {
    const isHeld = decision.action === 'check-only' || decision.action === 'cancel' || !plan;
    await say(writeCheck(step, subject, vetted, isHeld ? holdOf(facts) : undefined));
  }
  if (decision.action === 'cancel' || decision.action === 'sweep') await cancelSweeps(step, pull, records);
  if (decision.action === 'sweep' && plan) {
    if (plan.jobs.length > 0) return { decision, plan };
    await say(publish(github, pull.number, { record: recordOf(plan, run, 'passed'), text: NEWS.empty }));
  }
  // A sweep that is still going keeps its section, so that it can report.
  if (decision.action === 'reuse' && reuse.standing === 'holds' && plan && facts.earlier?.state !== 'running') {
    const text = NEWS.reused(runLinker(github)(reuse.runId));
    await say(publish(github, pull.number, { record: recordOf(plan, run, 'reused'), text }));
  }
  if (decision.action === 'check-only' && !plan && facts.hasPrimaryLabel && mayWrite) {
    const { failure, reason } = refusalOf(vetted);
    // On a pull request's own run, check-changelog has annotated the lines already.
    throw approved ? failure : new InputError(`no sweep starts: ${reason.en}`);
  }
  return { decision };
}

export async function planPullRequest(step: Step<Desk>, event: PullRequestEvent): Promise<Planned> {
  const pull = await step.github.pulls.get(event.number);
  // Nothing is read from git for this: the branches may be gone.
  if (pull.state === 'closed') {
    await cancelSweeps(step, pull, runsIn((await readSections(step.github, pull.number)).sweep));
    return { decision: decide({ event: 'closed' }) };
  }
  const subject = await subjectOf(step, pull, event.head);
  return sweepPullRequest(step, subject, causeOf(event, subject));
}
