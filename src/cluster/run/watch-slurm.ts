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
import { canNeverStart, hasEnded } from '../slurm/states.ts';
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
  /** Called after every poll. */
  tick(): void;
}

/** Follows a Slurm job until it has a verdict. `hasLeftSlurm` says that Slurm itself reported its end. */
export async function watch(session: RunSession, watched: Watch): Promise<{ exit: LaunchExit; hasLeftSlurm?: true }> {
  const { id, minutes, launch } = watched;
  const { slurm, clock } = session.ports;
  const queueEnd = clock.now() + launch['queue-minutes'] * 60_000;
  const inARow = { notListed: 0, unknownToSlurm: 0, canNeverStart: 0 };
  let startedAt: number | undefined;
  let lastMessage = '';
  for (;;) {
    const listing = session.stopped() ? { value: [] } : await session.queue.look(launch['poll-seconds'] * 1000);
    const listed = listing.value?.find((job) => job.id === id);
    watched.tick();
    const stopped = session.stopped();
    if (stopped && !(listed && hasEnded(listed))) return { exit: stopped };

    inARow.notListed = listed ? 0 : inARow.notListed + 1;
    const asksById = listing.error ? inARow.notListed % POLLS.squeueFailed === 0 : inARow.notListed >= POLLS.notListed;
    const { value: job, error } = asksById ? await awaitResult(slurm.job(id)) : { ...listing, value: listed };
    inARow.unknownToSlurm = job || error ? 0 : inARow.unknownToSlurm + 1;
    if (inARow.unknownToSlurm >= POLLS.unknownToSlurm) return { exit: unknownToSlurm(id) };

    let message = lastMessage;
    if (error) {
      message = `Slurm did not say how job ${id} is doing; still waiting (${error.message})`;
    } else if (job && hasEnded(job)) {
      const detailed = job.state === 'FAILED' && job.exit === undefined ? await awaitResult(slurm.job(id)) : undefined;
      return { exit: endedInSlurm({ ...job, exit: (detailed?.value ?? job).exit }), hasLeftSlurm: true };
    } else if (job?.state === 'PENDING') {
      inARow.canNeverStart = canNeverStart(job) ? inARow.canNeverStart + 1 : 0;
      if (inARow.canNeverStart >= POLLS.canNeverStart) return { exit: neverStarts(job) };
      if (clock.now() > queueEnd) return { exit: queuedTooLong(job, launch['queue-minutes']) };
      if (job.reason !== 'None') message = `Slurm job ${id} is pending: ${job.reason}`;
    } else if (job) {
      startedAt ??= clock.now();
      if (job.state !== 'COMPLETING') message = `Slurm job ${id} is ${job.state.toLowerCase()}`;
    }
    if (message !== lastMessage) watched.say((lastMessage = message));
    if (clock.now() > (startedAt ?? queueEnd) + (minutes + OVERRUN_MINUTES) * 60_000)
      return { exit: timedOut(minutes) };
  }
}
