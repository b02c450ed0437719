import { max } from 'd3-array';
import { gatesOf } from '../../cluster/controls.ts';
import { digestOf } from '../../core/digest.ts';
import { awaitResult } from '../../core/failures.ts';
import { shortened } from '../../core/wording.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import type { GitHub } from '../../ports/github.ts';
import type { GitHubContext, RunAttempt } from '../context.ts';
import { RUN_MESSAGES } from './messages.ts';
import { runsContent, type Update } from './run-sections.ts';
import type { RunRecord, RunState } from './runs.schema.ts';
import { Thread, type SectionWrite } from './store.ts';

const LONGEST_NAME = 120;

/** Equal for two plans that do the same work. A job's id covers its row and its recipe. */
export const jobsDigest = ({ jobs, policy }: Plan): string =>
  digestOf([jobs.map(({ id }) => id).sort(), policy.evalLimit ?? null]).slice(0, 16);

export function recordOf(plan: Plan, run: RunAttempt, state: RunState): RunRecord {
  const { trigger = 'label', head, title = plan.policy.label } = plan;
  const carriedFrom = max(plan.jobs, (job) => job.carriedFrom);
  return { ...run, state, trigger, head: head ?? undefined, name: title, jobs: jobsDigest(plan), carriedFrom };
}

/** The write for a run's state: of a targeted run to that list, of any other to the sweep's section. */
export function runWrite(github: GitHub, news: Update): SectionWrite {
  const { runId, attempt, trigger, name } = news.record;
  const update = { ...news, record: { ...news.record, name: name && shortened(name, LONGEST_NAME) } };
  const isTargeted = trigger === 'targeted';
  return {
    section: isTargeted ? 'targeted' : 'sweep',
    writer: isTargeted ? undefined : { runId, attempt },
    content: (previous) => runsContent(github, previous, update),
  };
}

/** A comment that can't be written is no reason to stop a sweep. Dependabot's token, for one, may not write. */
export async function withoutFailing({ log }: Context, writing: Promise<unknown>): Promise<void> {
  const { error } = await awaitResult(writing);
  if (error) log.warning(`the pull request's comment was not updated: ${error.message}`);
}

/** Writes a run's state to the comment of a pull request, if there is one. A failed write is only a warning. */
export async function publish(
  context: GitHubContext,
  pullRequest: number | undefined,
  update: Update,
  options?: { readBack: boolean },
): Promise<void> {
  if (pullRequest === undefined) return;
  const thread = new Thread(context.github, pullRequest);
  thread.stage(runWrite(context.github, update));
  await withoutFailing(context, thread.save(options));
}

/** That the plan's jobs wait at the capacity gate or, with no gate or once `admitted`, that they run. */
export function startOf(plan: Plan, run: RunAttempt, admitted = false): Update {
  const clusters = admitted ? [] : gatesOf(plan).map(({ cluster }) => cluster);
  const size = costSummary(plan.cost);
  const canary = plan.jobs.find(({ id }) => id === plan.canary)?.name;
  return clusters.length > 0
    ? { record: recordOf(plan, run, 'waiting'), text: RUN_MESSAGES.waiting(clusters, size) }
    : { record: recordOf(plan, run, 'running'), text: RUN_MESSAGES.running(canary, size) };
}

export async function announce(context: GitHubContext, plan: Plan, admitted: boolean): Promise<void> {
  if (plan.reusedRun !== undefined) return;
  await publish(context, plan.pullRequest, startOf(plan, context.run, admitted), { readBack: !admitted });
}

/** That a run was dispatched. The run's own writes win over this one, since their attempt is later. */
export const dispatchWrite = (
  github: GitHub,
  run: Pick<RunRecord, 'runId' | 'trigger' | 'head' | 'name'>,
): SectionWrite =>
  runWrite(github, { record: { ...run, attempt: 0, state: 'dispatched' }, text: RUN_MESSAGES.dispatched });
