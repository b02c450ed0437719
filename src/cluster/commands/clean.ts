import type { ProcessId } from '../run/launch-record.schema.ts';
import type { LaunchRecord } from '../run/launch-record.ts';
import { abandonedLaunches, cleanUp, describeLaunch, destinationOf } from '../run/orphans.ts';
import { ResultsInUse, withResultsLock } from '../run/results-lock.ts';
import type { RunSession } from '../run/session.ts';

export interface CleanOptions {
  /** A run that is treated as ended even if its process still exists. */
  owner?: ProcessId;
  dryRun?: boolean;
  /** Leaves the jobs that a later `run` can take over. */
  sparesJobs?: boolean;
}

/** Nobody resumes a workflow's job, since the runner's next checkout removes its workspace. */
function canBeResumed({ context }: RunSession, { stored, folder }: LaunchRecord): boolean {
  const { progress, keep, submitting, hasPassed, runnerWorkspace } = stored;
  return Boolean(progress && keep && (submitting || hasPassed) && !runnerWorkspace) && context.files.exists(folder);
}

async function cleanOne(session: RunSession, launch: LaunchRecord): Promise<boolean> {
  const destination = destinationOf(launch);
  if (!destination) return cleanUp(session, launch);
  try {
    return await withResultsLock(session, destination.results, destination.job, () => cleanUp(session, launch));
  } catch (error) {
    if (!(error instanceof ResultsInUse)) throw error;
    session.context.log.notice(`leaving ${describeLaunch(launch)}: ${error.message}`);
    return false;
  }
}

/** Collects and cancels what killed runs left behind, and nothing else. True if all of it is confirmed to be gone. */
export async function clean(session: RunSession, { owner, dryRun, sparesJobs }: CleanOptions = {}): Promise<boolean> {
  const { log } = session.context;
  const confirmations = abandonedLaunches(session, owner).map(async (launch) => {
    if (dryRun) log.notice(`would clean up ${describeLaunch(launch)}, which a killed run left`);
    else if (!sparesJobs || !canBeResumed(session, launch)) return cleanOne(session, launch);
    return true;
  });
  return (await session.all(confirmations)).every(Boolean);
}
