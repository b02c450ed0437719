import { awaitResult, ServiceError } from '../core/failures.ts';
import type { Log } from '../ports/context.ts';
import { runLink, type GitHub, type WorkflowRun } from '../ports/github.ts';

/** GitHub gives cancelled jobs five minutes, and the run's report job comes after them. */
const PATIENCE_MS = 10 * 60_000;
const PATIENCE_AFTER_FORCE_MS = 5 * 60_000;
/** Each look is an API call, so the pauses grow fast. */
const PAUSES_MS = [1000, 10_000, 30_000];
const LONGEST_PAUSE_MS = 60_000;

/**
 * A run can stay queued without a job for weeks, and refuse to be cancelled. It holds no GPU, and if it starts after
 * all, its plan job finds it outdated.
 */
export const hasNoJobs = async (github: GitHub, { id, status }: WorkflowRun): Promise<boolean> =>
  status === 'queued' && (await github.runs.jobs(id)).length === 0;

async function hasEnded(github: GitHub, runId: number): Promise<boolean> {
  const run = await github.runs.get(runId);
  if (run?.status !== 'completed') return run === undefined || hasNoJobs(github, run);
  return (await github.runs.jobs(runId)).every(({ status }) => status === 'completed');
}

/** Whether a run and all its jobs end within the time. */
export async function awaitEnd(github: GitHub, runId: number, patience = PATIENCE_MS): Promise<boolean> {
  const deadline = github.clock.now() + patience;
  for (let looks = 0; !(await hasEnded(github, runId)); looks++) {
    if (github.clock.now() >= deadline) return false;
    await github.clock.sleep(PAUSES_MS[looks] ?? LONGEST_PAUSE_MS);
  }
  return true;
}

/** Cancels a run, and returns when every job of it has ended. */
export async function endRun(github: GitHub, runId: number, log: Log): Promise<void> {
  const { error } = await awaitResult(github.runs.cancel(runId));
  if (await awaitEnd(github, runId, error ? 0 : PATIENCE_MS)) return;
  if (error) throw error;
  // Forcing skips the steps that cancel Slurm jobs, so it is the last resort.
  log.warning(`run ${runId} has not ended, so it is force-cancelled; check for Slurm jobs that it leaves behind`);
  await github.runs.cancel(runId, { force: true });
  if (!(await awaitEnd(github, runId, PATIENCE_AFTER_FORCE_MS)))
    throw new ServiceError(`${runLink(github, runId)} was cancelled, but some of its jobs have not ended`);
}
