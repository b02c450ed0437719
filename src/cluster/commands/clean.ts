import path from 'node:path';
import type { ProcessId } from '../run/launch-record.schema.ts';
import { LaunchRecord } from '../run/launch-record.ts';
import type { RunSession } from '../run/session.ts';

export interface CleanOptions {
  /** A run that is treated as ended even if its process still exists. */
  owner?: ProcessId;
  dryRun?: boolean;
}

/** Cancels what killed runs left behind, and nothing else. Returns true if all of it is confirmed to be gone. */
export async function clean(session: RunSession, { owner: ended, dryRun }: CleanOptions = {}): Promise<boolean> {
  const isOrphan = ({ stored: { owner } }: LaunchRecord): boolean =>
    (owner.pid === ended?.pid && owner.started === ended.started) || !session.ports.processes.isAlive(owner);
  const tags = new Set(LaunchRecord.all(session).flatMap((record) => (isOrphan(record) ? record.tag : [])));
  if (tags.size === 0) return true;
  // Read again: a record is final only once its owner is dead, and the owner may have closed it meanwhile.
  const records = LaunchRecord.all(session);
  const orphans = records.filter(({ tag }) => tags.has(tag));
  const busyRunners = records.filter((record) => !orphans.includes(record)).map(({ stored }) => stored.runnerName);

  const confirmations = orphans.map(async (record) => {
    const { slurmJobId, runnerName, keep } = record.stored;
    const what = `${record.tag}${slurmJobId === undefined ? '' : ` (Slurm job ${slurmJobId})`}`;
    session.context.log.notice(`${dryRun ? 'would clean' : 'cleaning'} up ${what}, which a killed run left`);
    if (dryRun) return true;
    // The runner has started another job, and Slurm jobs with the runner's name belong to that job.
    if (busyRunners.includes(runnerName)) record.stored.runnerName = undefined;
    // Do not recreate a results folder that has been removed.
    if (keep && !session.context.files.exists(path.dirname(keep.log))) record.stored.keep = undefined;
    await record.close();
    return record.stop();
  });
  return (await Promise.all(confirmations)).every(Boolean);
}
