import path from 'node:path';
import pLimit from 'p-limit';
import { LOG_FILE, type Outcome } from '#schemas/results/outcome.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { formatNumber } from '../../core/wording.ts';
import { STOPS } from '../launch/exits.ts';
import type { Assignment } from '../launch/launch.ts';
import { LaunchAttempt } from './attempt.ts';
import type { ProgressSink } from './execution.ts';
import type { JobRecord } from './outcomes.ts';
import { RunSession } from './session.ts';

export interface JobTask {
  assignment: Assignment;
  record: JobRecord;
  pointDigest: string;
}

export interface RunJobsOptions {
  canary: string | undefined;
  failFast: boolean;
  /** Evals start when all benchmarks have ended, even if one failed. */
  evalsLast: boolean;
  parallel: number;
  /** Show the jobs' logs as they grow. */
  follow: boolean;
}

/** Runs a job, and again after a transient failure. */
async function runJob(session: RunSession, task: JobTask, progress: ProgressSink): Promise<Outcome> {
  const { assignment, record, pointDigest } = task;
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
    const outcome = record.write({ tries, ...end, ...where, seconds, pointDigest });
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
  const runOrSkip = async (stage: RunSession, task: JobTask): Promise<Outcome> => {
    const stopped = stage.stopped();
    if (stopped) return skip(task, stopped.reason);
    const { id, name } = task.record.job;
    const outcome = await runJob(stage, task, {
      say: (message) => log.info(`${progress()} ${name}: ${message}`),
      show: options.follow ? (line) => log.info(tasks.length > 1 ? `${id} | ${line}` : line) : undefined,
    });
    ended++;
    log.info(`${progress()} ${describe(session, task, outcome)}`);
    if (outcome.verdict !== 'passed' && id === options.canary) stage.stop(STOPS.canary);
    if (outcome.verdict !== 'passed' && options.failFast) stage.stop(STOPS.failFast);
    return outcome;
  };

  const limit = pLimit(options.parallel);
  const outcomes: Outcome[] = [];
  const runAll = async (stage: RunSession, some: JobTask[]): Promise<void> => {
    const running = some.map((task) => limit(runOrSkip, stage, task));
    try {
      outcomes.push(...(await Promise.all(running)));
    } catch (error) {
      // For example, a full disk. Stop the other jobs, since nothing would watch them any more.
      stage.stop(STOPS.interrupted);
      await Promise.allSettled(running);
      throw error;
    }
  };

  const stageOf = ({ record: { job } }: JobTask): string =>
    job.id === options.canary ? 'canary' : options.evalsLast && job.kind === 'eval' ? 'last' : 'others';
  const stages = groupBy(tasks, stageOf);
  await runAll(session, stages.get('canary') ?? []);
  await runAll(session, stages.get('others') ?? []);
  const last = stages.get('last');
  // A benchmark that fails fast stops only the other benchmarks, so the evals get a session of their own.
  if (last)
    await runAll(
      session.stopped()?.reason === STOPS.failFast ? new RunSession(session.context, session.ports) : session,
      last,
    );
  return outcomes;
}
