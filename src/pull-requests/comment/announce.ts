import { controlsOf } from '../../cluster/controls.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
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
import { writeSection } from './store.ts';

const LONGEST_NAME = 120;

/** Equal for two plans that do the same work. A job's id covers its row and its recipe. */
export const jobsDigest = ({ jobs, policy }: Plan): string =>
  digestOf([jobs.map(({ id }) => id).sort(), policy.evalLimit ?? null]).slice(0, 16);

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
    content: (previous) => runsContent(github, previous, update),
  });
}

/** A comment that can't be written is no reason to stop a sweep. Dependabot's token, for one, may not write. */
export async function withoutFailing({ log }: Context, writing: Promise<unknown>): Promise<void> {
  const { error } = await awaitResult(writing);
  if (error) log.warning(`the pull request's comment was not updated: ${error.message}`);
}

/** Writes this run's state to the comment of the plan's pull request. A failed write is only a warning. */
export function announceState(context: GitHubContext, plan: Plan, state: RunState, text: Bilingual): Promise<void> {
  const record = recordOf(plan, context.run, state);
  return withoutFailing(context, publish(context.github, plan.pullRequest, { record, text }));
}

/** Says that the plan's jobs wait at the capacity gate or, with no gate or once `admitted`, that they run. */
export async function announce(context: GitHubContext, plan: Plan, admitted: boolean): Promise<void> {
  if (plan.reusedRun !== undefined) return;
  const gates = admitted ? [] : controlsOf(plan).filter(({ capacity }) => capacity !== 'none');
  const size = costSummary(plan.cost);
  const canary = plan.jobs.find(({ id }) => id === plan.canary)?.name;
  const clusters = gates.map(({ cluster }) => cluster);
  if (gates.length > 0) await announceState(context, plan, 'waiting', RUN_MESSAGES.waiting(clusters, size));
  else await announceState(context, plan, 'running', RUN_MESSAGES.running(canary, size));
}

/** Says that a run was dispatched, unless that run has already written its own state. */
export function announceDispatch(
  github: GitHub,
  pullRequest: number,
  run: Pick<RunRecord, 'runId' | 'trigger' | 'head' | 'name'>,
): Promise<void> {
  const record: RunRecord = { ...run, attempt: 0, state: 'dispatched' };
  return publish(github, pullRequest, { record, text: RUN_MESSAGES.dispatched });
}
