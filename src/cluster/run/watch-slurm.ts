import { Failure } from '../../core/failures.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { endedInSlurm, forgotten, neverStarts, queuedTooLong, timedOut, type Ending } from '../launch/exits.ts';
import { asValue } from '../slurm/queue.ts';
import { hasEnded, isHopeless, type SlurmJob } from '../slurm/states.ts';
import type { Session } from './session.ts';

/** In polls. A restarting controller and a lagging database both get a moment. */
const PATIENCE = { absent: 2, failing: 5, forgotten: 6, hopeless: 12 };
/** Slurm ends a job at its limit; ours is for when Slurm can't be asked, or lets jobs overrun. */
const OVERRUN_MINUTES = 5;

export interface Watch {
  id: string;
  minutes: number;
  launch: Settings['launch'];
  say(news: string): void;
  /** Called after every poll. */
  tick(): void;
}

/** Follows a Slurm job until it has a verdict. `left` says that Slurm itself reported its end. */
export async function watch(session: Session, watched: Watch): Promise<{ ending: Ending; left: boolean }> {
  const { id, minutes, launch } = watched;
  const { slurm, timer } = session.ports;
  const ask = (): Promise<SlurmJob | Failure | undefined> => slurm.job(id).catch(asValue);
  const giveUp = (ending: Ending): { ending: Ending; left: boolean } => ({ ending, left: false });
  const queueEnd = timer.now() + launch['queue-minutes'] * 60_000;
  let startedAt: number | undefined;
  let [unlisted, unknown, hopeless, lastNews] = [0, 0, 0, ''];

  for (;;) {
    const listing = session.stopped() ? [] : await session.queue.look(launch['poll-seconds'] * 1000);
    const listed = listing instanceof Failure ? listing : listing.find((job) => job.id === id);
    watched.tick();
    const isSeen = listed !== undefined && !(listed instanceof Failure);
    const stopped = session.stopped();
    if (stopped && !(isSeen && hasEnded(listed))) return giveUp(stopped);

    unlisted = isSeen ? 0 : unlisted + 1;
    const isOverdue = listed === undefined ? unlisted >= PATIENCE.absent : unlisted % PATIENCE.failing === 0;
    const job = !isSeen && isOverdue ? await ask() : listed;
    unknown = job === undefined ? unknown + 1 : 0;
    if (unknown >= PATIENCE.forgotten) return giveUp(forgotten(id));

    let news = lastNews;
    if (job instanceof Failure) {
      news = `no word of Slurm job ${id}, which is no verdict (${job.message})`;
    } else if (job && hasEnded(job)) {
      const detailed = job.state === 'FAILED' && job.exit === undefined ? await ask() : undefined;
      const exit = detailed instanceof Failure ? undefined : (detailed ?? job).exit;
      return { ending: endedInSlurm({ ...job, exit }), left: true };
    } else if (job?.state === 'PENDING') {
      hopeless = isHopeless(job) ? hopeless + 1 : 0;
      if (hopeless >= PATIENCE.hopeless) return giveUp(neverStarts(job));
      if (timer.now() > queueEnd) return giveUp(queuedTooLong(job, launch['queue-minutes']));
      if (job.reason !== 'None') news = `Slurm job ${id} is pending: ${job.reason}`;
    } else if (job) {
      startedAt ??= timer.now();
      if (job.state !== 'COMPLETING') news = `Slurm job ${id} is ${job.state.toLowerCase()}`;
    }
    if (news !== lastNews) watched.say((lastNews = news));
    if (timer.now() > (startedAt ?? queueEnd) + (minutes + OVERRUN_MINUTES) * 60_000) return giveUp(timedOut(minutes));
  }
}
