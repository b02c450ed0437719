/** Whether there is a reuse command, and whether it is valid for the current plan. */
export type ReuseStatus = 'none' | 'holds' | 'broken';

export interface PushFacts {
  event: 'push';
  /** False when the push adds no changelog entry. */
  hasJobs: boolean;
  reuse: ReuseStatus;
  sweepsAllowed: boolean;
}

/** What can prevent a pull request's sweep, whatever the event. */
export interface SkipFacts {
  checkPassed: boolean;
  hasPrimaryLabel: boolean;
  /** A draft, where drafts are not swept. */
  skippedAsDraft: boolean;
  skipAsked: boolean;
  fork: boolean;
}

export interface PullRequestFacts extends SkipFacts {
  event: 'pull-request';
  /** What the event did. An `approval` is a dispatched sweep, and an `other-label` is none of ours. */
  cause: 'commits' | 'primary-added' | 'primary-removed' | 'modifier' | 'other-label' | 'approval' | 'other';
  /** There is a newer head, or a later run has started a sweep. This happens when an old run is re-run. */
  outdated: boolean;
  /** The pull request's latest sweep. It is `same` when it has these jobs and at most a `pr-link` changed since. */
  earlier?: { state: 'running' | 'passed' | 'ended'; same: boolean; byLabel: boolean };
  reuse: ReuseStatus;
  /** The setting `pull-requests.dispatch-sweeps`, for a plan that has jobs. */
  dispatches: boolean;
}

export type SkipReason = 'check-failed' | 'no-label' | 'draft' | 'skip-sweep' | 'fork';

export type Decision =
  | { action: 'sweep' | 'dispatch' | 'reuse' }
  | { action: 'cancel'; why: 'closed' | 'no-label' }
  | { action: 'check-only'; why: SkipReason }
  | {
      action: 'nothing';
      why: 'outdated' | 'same-sweep' | 'no-jobs' | 'merge-sweeps-off' | 'no-schedule' | 'other-label';
    }
  | { action: 'refuse'; why: 'reuse-broken' };

function decidePush({ hasJobs, reuse, sweepsAllowed }: PushFacts): Decision {
  if (!hasJobs) return { action: 'nothing', why: 'no-jobs' };
  if (reuse === 'holds') return { action: 'reuse' };
  if (reuse === 'broken') return { action: 'refuse', why: 'reuse-broken' };
  return sweepsAllowed ? { action: 'sweep' } : { action: 'nothing', why: 'merge-sweeps-off' };
}

export function skipReasonOf(facts: SkipFacts): SkipReason | undefined {
  if (!facts.checkPassed) return 'check-failed';
  // Adding a label would not start a fork's sweep, so this reason comes before `no-label`.
  if (facts.fork) return 'fork';
  if (!facts.hasPrimaryLabel) return 'no-label';
  if (facts.skippedAsDraft) return 'draft';
  return facts.skipAsked ? 'skip-sweep' : undefined;
}

function decidePullRequest(facts: PullRequestFacts): Decision {
  const { cause, earlier } = facts;
  const hadLabel =
    cause === 'primary-removed' || (cause !== 'approval' && earlier?.state === 'running' && earlier.byLabel);
  if (hadLabel && !facts.hasPrimaryLabel) return { action: 'cancel', why: 'no-label' };
  if (facts.outdated) return { action: 'nothing', why: 'outdated' };
  if (cause === 'approval')
    return facts.checkPassed ? { action: 'sweep' } : { action: 'check-only', why: 'check-failed' };
  // Labels are read when the run starts, and a removed label may be back by then. Only the event shows the re-adding.
  const forced = cause === 'primary-added' && facts.hasPrimaryLabel;
  if (earlier?.same && earlier.state !== 'ended' && !forced) return { action: 'nothing', why: 'same-sweep' };
  if (earlier?.same && (cause === 'modifier' || cause === 'other-label'))
    return { action: 'nothing', why: 'other-label' };
  const skipReason = skipReasonOf(facts);
  if (skipReason) return { action: 'check-only', why: skipReason };
  if (cause === 'other-label') return { action: 'nothing', why: 'other-label' };
  if (cause === 'commits' && facts.reuse === 'holds') return { action: 'reuse' };
  return { action: facts.dispatches ? 'dispatch' : 'sweep' };
}

/** The decision table in docs/pull-requests.md. */
export function decide(facts: PushFacts | PullRequestFacts | { event: 'closed' }): Decision {
  if (facts.event === 'closed') return { action: 'cancel', why: 'closed' };
  return facts.event === 'push' ? decidePush(facts) : decidePullRequest(facts);
}

const REASONS: Record<Extract<Decision, { why: string }>['why'], string> = {
  closed: 'the pull request is closed',
  'no-label': 'the pull request has no primary label',
  'check-failed': 'the check failed',
  draft: 'drafts are not swept here',
  'skip-sweep': 'the head commit says [skip-sweep]',
  fork: "a fork's commit is swept by /sweep",
  outdated: 'the pull request has newer commits or a newer sweep',
  'same-sweep': 'a sweep of the same jobs is running or has passed',
  'no-jobs': 'there is no job to run',
  'merge-sweeps-off': '`pull-requests.sweep-on-merge` is off',
  'no-schedule': 'the setting `schedule.configs` is empty',
  'other-label': 'the label changes no job',
  'reuse-broken': 'the reuse that was asked for no longer holds',
};

export const decisionText = (decision: Decision): string =>
  `Decision: ${decision.action}${'why' in decision ? `, since ${REASONS[decision.why]}` : ''}.`;
