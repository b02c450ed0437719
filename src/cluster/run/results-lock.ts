import { randomInt, randomUUID } from 'node:crypto';
import path from 'node:path';
import {
  LAUNCH_RECORD_VERSION,
  resultsLockValidator,
  type ResultsLock,
} from '#schemas/cluster/run/launch-record.schema.ts';
import { Failure, InputError, toResult } from '../../core/failures.ts';
import { toJson } from '../../core/json.ts';
import type { RunSession } from './session.ts';
import { readStateFiles } from './state-files.ts';

const LOCKS_FOLDER = '.locks';
const RENEW_MS = 30_000;
/** A process on another machine can't be looked at, so its lock holds for as long as it is renewed. */
const EXPIRY_MS = 4 * RENEW_MS;
const TRIES = 4;

/** Another run is using the results folder. */
export class ResultsInUse extends InputError {}

/** Runs `work` while no other run may use the results folder. With `job`, others may still run other single jobs. */
export async function withResultsLock<T>(
  session: RunSession,
  results: string,
  job: string | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const { files } = session.context;
  const { processes, clock, workspaces } = session.ports;
  const folder = path.join(results, LOCKS_FOLDER);
  const own = path.join(folder, `${randomUUID()}.json`);
  const isNew = !files.exists(results);
  const write = (): void => {
    const { place, self: owner } = processes;
    files.write(own, toJson({ version: LAUNCH_RECORD_VERSION, place, owner, renewedAt: clock.now(), job }));
  };
  const isHeld = ({ place, owner, renewedAt }: ResultsLock): boolean =>
    place === processes.place ? processes.isAlive(owner) : clock.now() < renewedAt + EXPIRY_MS;
  const findRival = (): ResultsLock | undefined => {
    const others = readStateFiles(session.context, folder, resultsLockValidator).filter(([file]) => file !== own);
    for (const [file, lock] of others) if (!isHeld(lock)) files.remove(file);
    return others.map(([, lock]) => lock).find((lock) => isHeld(lock) && (!job || !lock.job || lock.job === job));
  };

  session.ignore(folder);
  const released = new AbortController();
  const keepRenewing = async (): Promise<void> => {
    for (;;) {
      await clock.sleep(RENEW_MS, released.signal);
      if (released.signal.aborted) return;
      toResult(Failure, write);
    }
  };
  try {
    for (let tries = 1; ; tries++) {
      write();
      const rival = findRival();
      if (!rival) break;
      files.remove(own);
      if (tries === TRIES) {
        const where = rival.place === processes.place ? '' : ` on ${rival.place.split(' ')[0]}`;
        throw new ResultsInUse(
          `process ${rival.owner.pid}${where} is still running a job into ${results}; wait for it, or stop it`,
        );
      }
      // Two runs that start together see each other. Jitter lets one of them win.
      await clock.sleep(randomInt(300));
    }
    void keepRenewing();
    return await work();
  } finally {
    released.abort();
    files.remove(own);
    // Runs of single jobs share the folder, and one of them may be about to write there.
    if (job === undefined) for (const empty of [folder, ...(isNew ? [results] : [])]) workspaces.removeIfEmpty(empty);
  }
}
