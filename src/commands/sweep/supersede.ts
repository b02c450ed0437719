import { NEWS } from '../../report/catalogues/run-states.ts';
import { isOpen, runsIn, sweepContent } from '../../report/comment/run-sections.ts';
import type { RunRecord } from '../../report/comment/runs.schema.ts';
import { readSections, writeSection } from '../comment/store.ts';
import type { PullRequest, WorkflowRun } from '../ports/github.ts';
import { runLinker, withoutFailing, type Step } from './announce.ts';

const SWEEP_WORKFLOW = 'run-sweep.yml';
const RUNS_LISTED = 100;
const FIRST_POLL_MS = 250;
const LONGEST_POLL_MS = 15_000;
/** GitHub gives cancelled jobs five minutes, and the run's report job comes after them. */
const PATIENCE_MS = 10 * 60_000;
const PATIENCE_AFTER_FORCE_MS = 5 * 60_000;

const isLive = (run: WorkflowRun | undefined): run is WorkflowRun => run !== undefined && run.status !== 'completed';

/** The listing has runs that are still deciding, which the comment lacks; the comment has the dispatched ones. */
async function olderRuns({ github, run }: Step, pull: PullRequest, records: RunRecord[]): Promise<number[]> {
  const own = await github.runs.get(run.runId);
  // The file may have been renamed, which only a run of it can know.
  const workflow = own?.event === 'pull_request' ? own.path.replace(/.*\//, '') : SWEEP_WORKFLOW;
  const listed = await github.runs.list({ event: 'pull_request', branch: pull.head.ref, limit: RUNS_LISTED });
  const ofPull = listed.filter(
    ({ path, head, pullRequests }) =>
      path.endsWith(`/${workflow}`) &&
      head.repo === pull.head.repo &&
      (pullRequests.length === 0 || pullRequests.includes(pull.number)),
  );
  const recorded = [];
  for (const { runId, trigger } of records) {
    if (trigger !== 'push' && !listed.some(({ id }) => id === runId)) recorded.push(await github.runs.get(runId));
  }
  return [...ofPull, ...recorded].filter(isLive).flatMap(({ id }) => (id < run.runId ? id : []));
}

/** Those that are still going when the time is up. */
async function awaitEnd({ github }: Step, ids: number[], patience: number): Promise<number[]> {
  const deadline = github.now() + patience;
  let live = ids;
  for (let pause = FIRST_POLL_MS; live.length > 0 && github.now() < deadline; pause *= 2) {
    await github.pause(Math.min(pause, LONGEST_POLL_MS));
    live = (await Promise.all(live.map((id) => github.runs.get(id)))).filter(isLive).map(({ id }) => id);
  }
  return live;
}

/** A run that was stopped before its report job would stay "running" in the comment for ever. */
async function closeRecord({ github }: Step, pullRequest: number, ended: number[]): Promise<void> {
  const [record] = runsIn((await readSections(github, pullRequest)).sweep);
  if (!record || !isOpen(record) || !ended.includes(record.runId)) return;
  const update = { record: { ...record, state: 'cancelled' as const }, text: NEWS.cancelled };
  await writeSection(github, {
    pullRequest,
    section: 'sweep',
    writer: { runId: record.runId, attempt: record.attempt },
    content: (previous) => sweepContent(previous, update, runLinker(github)),
  });
}

/** Cancels the pull request's sweeps that began before this run, and waits for their end. A push's is never cancelled. */
export async function supersede(step: Step, pull: PullRequest, records: RunRecord[]): Promise<void> {
  const { context, github } = step;
  const older = await olderRuns(step, pull, records);
  if (older.length === 0) return;
  for (const id of older) {
    context.log.info(`Cancelling the older run ${id}.`);
    await github.runs.cancel(id);
  }
  const stalled = await awaitEnd(step, older, PATIENCE_MS);
  // Forcing skips the steps that cancel Slurm jobs, so it is the last resort.
  for (const id of stalled) await github.runs.cancel(id, { force: true });
  for (const id of await awaitEnd(step, stalled, PATIENCE_AFTER_FORCE_MS))
    context.log.warning(`run ${id} was cancelled but has not ended; its jobs may still hold runners`);
  await withoutFailing(context, closeRecord(step, pull.number, older));
}
