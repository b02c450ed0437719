import path from 'node:path';
import type { ProcessId } from '../run/launch-record.schema.ts';
import { Claim } from '../run/launch-record.ts';
import type { Session } from '../run/session.ts';

export interface CleanOptions {
  /** A run that counts as over even if its process is still there. */
  owner?: ProcessId;
  dryRun?: boolean;
}

/** Cancels what runs that were killed have left, and nothing else. Says whether all of it is confirmed gone. */
export async function clean(session: Session, { owner: over, dryRun }: CleanOptions = {}): Promise<boolean> {
  const isOrphan = ({ record: { owner } }: Claim): boolean =>
    (owner.pid === over?.pid && owner.started === over.started) || !session.ports.processes.isAlive(owner);
  const tags = new Set(Claim.all(session).flatMap((claim) => (isOrphan(claim) ? claim.tag : [])));
  if (tags.size === 0) return true;
  // Read again: a record is final only once its owner is dead, and the owner may have closed it meanwhile.
  const claims = Claim.all(session);
  const orphans = claims.filter(({ tag }) => tags.has(tag));
  const busyRunners = claims.filter((claim) => !orphans.includes(claim)).map(({ record }) => record.runnerName);

  const ends = orphans.map(async (claim) => {
    const { slurmJobId, runnerName, keep } = claim.record;
    const what = `${claim.tag}${slurmJobId === undefined ? '' : ` (Slurm job ${slurmJobId})`}`;
    session.context.log.notice(`${dryRun ? 'would clean' : 'cleaning'} up ${what}, which a killed run left`);
    if (dryRun) return true;
    // By now, jobs with the runner's name are those of its next job.
    if (busyRunners.includes(runnerName)) claim.record.runnerName = undefined;
    // A results folder that has been removed is not brought back.
    if (keep && !session.context.files.exists(path.dirname(keep.log))) claim.record.keep = undefined;
    await claim.close();
    return claim.halt();
  });
  return (await Promise.all(ends)).every(Boolean);
}
