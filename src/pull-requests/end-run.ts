import { ServiceError } from '../core/failures.ts';
import type { Log } from '../ports/context.ts';
import { runLink, type GitHub } from '../ports/github.ts';

/** GitHub gives cancelled jobs five minutes, and the run's report job comes after them. */
const PATIENCE_MS = 10 * 60_000;
const PATIENCE_AFTER_FORCE_MS = 5 * 60_000;

async function hasEnded(github: GitHub, runId: number): Promise<boolean> {
  const run = await github.runs.get(runId);
  if (run?.status !== 'completed') return run === undefined;
  return (await github.runs.jobs(runId)).every(({ status }) => status === 'completed');
}

/** Whether a run and all its jobs end within the time. */
export async function awaitEnd(github: GitHub, runId: number, patience = PATIENCE_MS): Promise<boolean> {
  const deadline = github.clock.now() + patience;
  for (let pause = 250; !(await hasEnded(github, runId)); pause = Math.min(pause * 2, 15_000)) {
    if (github.clock.now() >= deadline) return false;
    await github.clock.sleep(pause);
  }
  return true;
}

/** Cancels a run, and returns when every job of it has ended. */
export async function endRun(github: GitHub, runId: number, log: Log): Promise<void> {
  await github.runs.cancel(runId);
  if (await awaitEnd(github, runId)) return;
  // Forcing skips the steps that cancel Slurm jobs, so it is the last resort.
  log.warning(`run ${runId} has not ended, so it is force-cancelled; check for Slurm jobs that it leaves behind`);
  await github.runs.cancel(runId, { force: true });
  if (!(await awaitEnd(github, runId, PATIENCE_AFTER_FORCE_MS)))
    throw new ServiceError(`${runLink(github, runId)} was cancelled, but some of its jobs have not ended`);
}
