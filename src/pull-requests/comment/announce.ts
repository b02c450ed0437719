import { controlsOf } from '../../cluster/controls.ts';
import { digestOf } from '../../core/digest.ts';
import { awaitResult } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { runLink, type GitHub } from '../../ports/github.ts';
import type { GitHubContext, RunAttempt } from '../context.ts';
import { RUN_MESSAGES } from './messages.ts';
import { sweepContent, targetedContent, type RunLinker, type Update } from './run-sections.ts';
import type { RunRecord, RunState } from './runs.schema.ts';
import { writeSection } from './store.ts';

const LONGEST_NAME = 120;

/** Equal for two plans that do the same work. A job's id covers its row and its recipe. */
export const jobsDigest = ({ jobs, policy }: Plan): string =>
  digestOf([jobs.map(({ id }) => id).sort(), policy.evalLimit ?? null]).slice(0, 16);

export const runLinker =
  (github: GitHub): RunLinker =>
  (runId) =>
    `[${runId}](${runLink(github, runId)})`;

export function recordOf(plan: Plan, run: RunAttempt, state: RunState): RunRecord {
  const { trigger = 'label', head, title = plan.policy.label } = plan;
  return { ...run, state, trigger, head: head ?? undefined, name: title, jobs: jobsDigest(plan) };
}

/** Writes a run's state to the comment: a targeted run to that list, any other to the sweep's section. */
export async function publish(github: GitHub, pullRequest: number | undefined, news: Update): Promise<void> {
  if (pullRequest === undefined) return;
  const { runId, attempt, trigger, name } = news.record;
  const update = { ...news, record: { ...news.record, name: name && shortened(name, LONGEST_NAME) } };
  const isTargeted = trigger === 'targeted';
  await writeSection(github, {
    pullRequest,
    section: isTargeted ? 'targeted' : 'sweep',
    writer: isTargeted ? undefined : { runId, attempt },
    content: (previous) => (isTargeted ? targetedContent : sweepContent)(previous, update, runLinker(github)),
  });
}

/** A comment that can't be written is no reason to stop a sweep. Dependabot's token, for one, may not write. */
export async function withoutFailing({ log }: Context, writing: Promise<unknown>): Promise<void> {
  const { error } = await awaitResult(writing);
  if (error) log.warning(`the pull request's comment was not updated: ${error.message}`);
}

/** Says that the plan's jobs wait at the capacity gate or, with no gate or once `admitted`, that they run. */
export async function announce(context: GitHubContext, plan: Plan, admitted: boolean): Promise<void> {
  const { github, run } = context;
  if (plan.reusedRun !== undefined) return;
  const gates = admitted ? [] : controlsOf(plan).filter(({ capacity }) => capacity !== 'none');
  const size = costSummary(plan.cost);
  const canary = plan.jobs.find(({ id }) => id === plan.canary)?.name;
  const clusters = gates.map(({ cluster }) => cluster);
  const update =
    gates.length > 0
      ? { record: recordOf(plan, run, 'waiting'), text: RUN_MESSAGES.waiting(clusters, size) }
      : { record: recordOf(plan, run, 'running'), text: RUN_MESSAGES.running(canary, size) };
  await withoutFailing(context, publish(github, plan.pullRequest, update));
}

export interface DispatchNotice {
  pullRequest: number;
  /** The run that was started. */
  runId: number;
  /** `approval` for the pull request's own sweep. */
  trigger: 'approval' | 'targeted';
  /** The full id of the measured commit. */
  head: string;
  /** The primary label, or the targeted run's name. */
  name?: string;
}

/** Says that a run was dispatched, unless the run has already spoken for itself. */
export function announceDispatch(github: GitHub, { pullRequest, ...run }: DispatchNotice): Promise<void> {
  return publish(github, pullRequest, {
    record: { ...run, attempt: 0, state: 'dispatched' },
    text: RUN_MESSAGES.dispatched,
  });
}
