import path from 'node:path';
import pLimit from 'p-limit';
import { LOG_FILE, type Outcome } from '#schemas/results/outcome.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { formatNumber } from '../../core/wording.ts';
import { STOPS } from '../launch/exits.ts';
import type { Assignment } from '../launch/launch.ts';
import { LaunchAttempt } from './attempt.ts';
import type { ProgressSink } from './execution.ts';
import type { JobRecord } from './outcomes.ts';
import type { RunSession } from './session.ts';

export interface JobTask {
  assignment: Assignment;
  record: JobRecord;
}

export interface RunJobsOptions {
  canary: string | undefined;
  failFast: boolean;
  parallel: number;
  /** Show the jobs' logs as they grow. */
  follow: boolean;
}

/** Runs a job, and again after a transient failure. */
async function runJob(session: RunSession, { assignment, record }: JobTask, progress: ProgressSink): Promise<Outcome> {
  const { clock } = session.ports;
  const { launch } = assignment.plan.settings;
  const where = { cluster: assignment.target.cluster, runner: assignment.runner };
  const startedAt = clock.now();
  record.clear();
  for (let tries = 1; ; tries++) {
    // Write a provisional outcome first. If this process is killed, the job must not look as if it got no runner.
    record.write({ tries, verdict: 'cancelled', reason: STOPS.unfinished, ...where, files: [] });
    const end = await new LaunchAttempt(session, assignment, record.folder, progress).run();
    const seconds = Math.round((clock.now() - startedAt) / 100) / 10;
    const outcome = record.write({ tries, ...end, ...where, seconds });
    if (end.cause?.class !== 'transient' || tries > launch.retries) return outcome;
    progress.say(`${end.cause.summary.en}; starting again (try ${tries + 1} of ${launch.retries + 1})`);
    await clock.sleep(tries * launch['poll-seconds'] * 1000, session.signal);
    if (session.stopped()) return outcome;
    for (const name of end.files) session.context.files.remove(path.join(record.folder, name));
  }
}

function describe({ context }: RunSession, { record }: JobTask, outcome: Outcome): string {
  const { verdict, reason, cause, seconds, tries } = outcome;
  const head = `${verdict} ${record.job.name}${seconds === undefined ? '' : ` (${formatNumber(seconds)} s)`}`;
  if (verdict !== 'failed') return reason ? `${head}: ${reason.en}` : head;
  const details = [
    cause && [`${cause.summary.en}.`, cause.step?.en].filter(Boolean).join(' '),
    ...(cause?.excerpt.split('\n').map((line) => `| ${line}`) ?? []),
    tries > 0 && `See ${path.relative(context.cwd, path.join(record.folder, LOG_FILE))}`,
  ];
  return [`${head}: ${reason?.en}`, ...details].filter(Boolean).join('\n    ');
}

/** Runs the canary alone, then the other jobs in parallel. Every job gets an outcome, even if it never starts. */
export async function runJobs(session: RunSession, tasks: JobTask[], options: RunJobsOptions): Promise<Outcome[]> {
  const { log } = session.context;
  let ended = 0;
  const progress = (): string => `[${String(ended).padStart(String(tasks.length).length)}/${tasks.length}]`;

  const skip = ({ record }: JobTask, reason: Bilingual): Outcome => {
    record.clear();
    const verdict = reason === STOPS.interrupted ? 'cancelled' : 'skipped';
    return record.write({ tries: 0, verdict, reason, files: [] });
  };
  const runOrSkip = async (task: JobTask): Promise<Outcome> => {
    const stopped = session.stopped();
    if (stopped) return skip(task, stopped.reason);
    const { id, name } = task.record.job;
    const outcome = await runJob(session, task, {
      say: (message) => log.info(`${progress()} ${name}: ${message}`),
      show: options.follow ? (line) => log.info(tasks.length > 1 ? `${id} | ${line}` : line) : undefined,
    });
    ended++;
    log.info(`${progress()} ${describe(session, task, outcome)}`);
    if (outcome.verdict !== 'passed' && id === options.canary) session.stop(STOPS.canary);
    if (outcome.verdict !== 'passed' && options.failFast) session.stop(STOPS.failFast);
    return outcome;
  };

  const canary = tasks.find(({ record }) => record.job.id === options.canary);
  const first = canary && (await runOrSkip(canary));
  const limit = pLimit(options.parallel);
  const outcomes = tasks.map(async (task) => (task === canary && first ? first : limit(runOrSkip, task)));
  try {
    return await Promise.all(outcomes);
  } catch (error) {
    // For example, a full disk. Stop the other jobs, since nothing would watch them any more.
    session.stop(STOPS.interrupted);
    await Promise.allSettled(outcomes);
    throw error;
  }
}
