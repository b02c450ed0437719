import { ServiceError } from '../../core/failures.ts';
import { isAgentic } from '../../matrix/row.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Log } from '../../ports/context.ts';
import { UnconfirmedRequest, type GitHub } from '../../ports/github.ts';
import { hasResults } from './sources.ts';

export interface IngestOptions {
  plan: Plan;
  /** The run of the default branch. */
  runId: number;
  /** Opens the receiving repository, with its own token. */
  openTarget(repo: string): GitHub;
}

/** Tells the configured repository about the default branch's results. Gives the event's type, if one was sent. */
export async function ingest(github: GitHub, options: IngestOptions, log: Log): Promise<string | undefined> {
  const { plan, runId } = options;
  const { repository, payload } = plan.settings.ingest;
  if (plan.trigger !== 'push' || repository === undefined) return undefined;
  const sourceRun = plan.reusedRun ?? runId;
  if (!(await hasResults(github, sourceRun))) {
    log.warning(`run ${sourceRun} has no results, so ${repository} is not notified`);
    return undefined;
  }
  // The agentic ingest takes every kind of row, and the other is too small for agentic artifacts.
  const type = plan.jobs.some(({ row }) => isAgentic(row)) ? 'ingest-agentic-results' : 'ingest-results';
  const ids = { 'source-run-id': String(sourceRun), 'merge-run-id': String(runId) };
  try {
    await options.openTarget(repository).runs.sendEvent(type, { ...payload, ...ids });
  } catch (error) {
    if (!(error instanceof UnconfirmedRequest)) throw error;
    throw new ServiceError(
      `${error.message}. Re-run this job unless ${repository} has started to ingest run ${sourceRun}`,
    );
  }
  log.info(`Sent ${type} for run ${sourceRun} to ${repository}.`);
  return type;
}
