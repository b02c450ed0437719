import { groupBy } from '../../core/collections.ts';
import { InputError, ServiceError } from '../../core/failures.ts';
import { pluralize, formatNumber } from '../../core/wording.ts';
import type { Log } from '../../ports/context.ts';
import type { GitHub, RunJob } from '../../ports/github.ts';
import { endRun } from '../end-run.ts';
import { FailureWatch, type RepeatedCause } from './repeated.ts';

const LONGEST_OUTAGE_MS = 15 * 60_000;
/** A run that was just started may not be known to every server of GitHub's yet. */
const LONGEST_ABSENCE_MS = 60_000;

export interface WatchOptions {
  pollSeconds: number;
  /** Cancel once this many jobs in a row have failed for one cause. Never, with 0. */
  cancelAfter: number;
}

export interface Watched {
  /** GitHub's word: `success`, `failure`, `cancelled` and so on. */
  conclusion: string;
  /** Why the run was cancelled early, if it was. */
  repeated?: RepeatedCause;
}

const WORDS: Record<string, string> = { success: 'passed', failure: 'failed', in_progress: 'running' };

function progressOf(jobs: RunJob[]): string {
  const groups = groupBy(jobs, ({ status, conclusion }) => WORDS[conclusion ?? status] ?? conclusion ?? status);
  const counts = [...groups].map(([word, group]) => `${formatNumber(group.length)} ${word}`);
  return counts.sort().join(', ') || 'queued';
}

/** Follows a run until it and all its jobs have ended. */
export async function watchRun(github: GitHub, runId: number, options: WatchOptions, log: Log): Promise<Watched> {
  const { pollSeconds, cancelAfter } = options;
  const failures = new FailureWatch(github, runId);
  let shown = '';
  let pages = 1;
  let answeredAt = github.clock.now();

  const poll = async (): Promise<Watched | RepeatedCause | undefined> => {
    const run = await github.runs.get(runId);
    if (!run && github.clock.now() - answeredAt > LONGEST_ABSENCE_MS)
      throw new InputError(`run ${runId} no longer exists`);
    if (!run) return undefined;
    const jobs = await github.runs.jobs(runId);
    pages = Math.max(1, Math.ceil(jobs.length / 100));
    answeredAt = github.clock.now();
    const progress = progressOf(jobs);
    if (progress !== shown) log.info(`Run ${runId}: ${(shown = progress)}`);
    const jobsEnded = jobs.every(({ status }) => status === 'completed');
    if (run.status === 'completed') return jobsEnded ? { conclusion: run.conclusion ?? 'failure' } : undefined;
    const failed = jobs.filter(({ conclusion }) => conclusion === 'failure').length;
    return cancelAfter > 0 && failed >= cancelAfter ? failures.repeatedCause(cancelAfter) : undefined;
  };

  for (;;) {
    const seen = await poll().catch((error: unknown) => {
      if (!(error instanceof ServiceError) || github.clock.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
      log.warning(`${error.message}; still watching`);
    });
    if (seen && 'conclusion' in seen) return seen;
    if (seen) {
      log.warning(
        `${pluralize(seen.jobs.length, 'job')} in a row failed for one cause, so the run is cancelled: ${seen.cause.summary.en}`,
      );
      await endRun(github, runId, log);
      return { conclusion: 'cancelled', repeated: seen };
    }
    // Each hundred jobs cost a request, and GITHUB_TOKEN has 1,000 an hour.
    await github.clock.sleep(pollSeconds * 1000 * pages);
  }
}
