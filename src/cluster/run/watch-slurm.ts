import { awaitResult } from '../../core/failures.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import {
  endedInSlurm,
  neverStarts,
  queuedTooLong,
  timedOut,
  unknownToSlurm,
  type LaunchExit,
} from '../launch/exits.ts';
import { canNeverStart, hasEnded, isWaiting, type SlurmJob } from '../slurm/states.ts';
import type { RunSession } from './session.ts';

/** How many consecutive polls must agree before we act. A controller may be restarting, and accounting may lag. */
const POLLS = { notListed: 2, squeueFailed: 5, unknownToSlurm: 6, canNeverStart: 12 };
/** Slurm ends a job at its time limit. Our later limit applies if Slurm is unreachable or lets jobs overrun. */
const OVERRUN_MINUTES = 5;

export interface Watch {
  id: string;
  minutes: number;
  launch: Settings['launch'];
  say(message: string): void;
  /** When the job began to wait for Slurm. */
  since: number;
  /** How the job itself says that it ended, for when Slurm no longer knows. */
  recordedEnd(): SlurmJob | undefined;
  /** Called after every poll, with what Slurm said. An exit ends the watch. */
  tick(job: SlurmJob | undefined): Promise<LaunchExit | undefined>;
}

/** Follows a Slurm job until it has a verdict. `hasLeftSlurm` says that Slurm itself reported its end. */
export async function watch(session: RunSession, watched: Watch): Promise<{ exit: LaunchExit; hasLeftSlurm?: true }> {
  const { id, minutes, launch } = watched;
  const { slurm, clock } = session.ports;
  const inARow = { notListed: 0, unknownToSlurm: 0, canNeverStart: 0 };
  const spentMs = { waiting: 0, running: 0 };
  const queueMs = launch['queue-minutes'] * 60_000;
  let phase: keyof typeof spentMs = 'waiting';
  let polledAt = watched.since;
  let lastMessage = '';
  for (;;) {
    // After a stop, look once more: a job that has just finished must not count as cancelled.
    const listing = await session.queue.look(session.stopped() ? 0 : launch['poll-seconds'] * 1000);
    const listed = listing.value?.find((job) => job.id === id);
    inARow.notListed = listed ? 0 : inARow.notListed + 1;
    const stopped = session.stopped();
    const isDue = listing.error ? inARow.notListed % POLLS.squeueFailed === 0 : inARow.notListed >= POLLS.notListed;
    const { value: known, error } =
      isDue && !listed && !stopped ? await awaitResult(slurm.job(id)) : { ...listing, value: listed };
    const job = known ?? (!error && (isDue || stopped) ? watched.recordedEnd() : undefined);
    const ownExit = await watched.tick(job);
    if (job && hasEnded(job)) {
      const detailed = job.state === 'FAILED' && job.exit === undefined ? await awaitResult(slurm.job(id)) : undefined;
      return { exit: endedInSlurm({ ...job, exit: (detailed?.value ?? job).exit }), hasLeftSlurm: true };
    }
    const exit = stopped ?? ownExit;
    if (exit) return { exit };

    inARow.unknownToSlurm = job || error ? 0 : inARow.unknownToSlurm + 1;
    if (inARow.unknownToSlurm >= POLLS.unknownToSlurm) return { exit: unknownToSlurm(id) };
    // The time between two polls is run time only if the job ran at both.
    const before = phase;
    if (job) phase = isWaiting(job) ? 'waiting' : 'running';
    spentMs[before === phase ? phase : 'waiting'] += clock.now() - polledAt;
    polledAt = clock.now();

    let message = lastMessage;
    if (error) {
      message = `Slurm did not say how job ${id} is doing; still waiting (${error.message})`;
    } else if (job) {
      inARow.canNeverStart = canNeverStart(job) ? inARow.canNeverStart + 1 : 0;
      if (inARow.canNeverStart >= POLLS.canNeverStart) return { exit: neverStarts(job) };
      if (isWaiting(job) && spentMs.waiting > queueMs) return { exit: queuedTooLong(job, launch['queue-minutes']) };
      if (job.state === 'PENDING' && job.reason !== 'None') message = `Slurm job ${id} is pending: ${job.reason}`;
      if (!['PENDING', 'COMPLETING'].includes(job.state)) message = `Slurm job ${id} is ${job.state.toLowerCase()}`;
    }
    if (message !== lastMessage) watched.say((lastMessage = message));
    // While Slurm is unreachable, a job that was last seen waiting may have started.
    const ranMs = spentMs.running + Math.max(0, spentMs.waiting - queueMs);
    if (ranMs > (minutes + OVERRUN_MINUTES) * 60_000) return { exit: timedOut(minutes) };
  }
}
