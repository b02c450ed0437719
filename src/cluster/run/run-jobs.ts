import path from 'node:path';
import pLimit from 'p-limit';
import { LOG_FILE, type Outcome } from '#schemas/results/outcome.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { formatNumber } from '../../core/wording.ts';
import { STOPS } from '../launch/exits.ts';
import { runJob, type JobTask, type SharedRunState } from './run-job.ts';
import { RunSession } from './session.ts';

export interface RunJobsOptions extends SharedRunState {
  canary: string | undefined;
  failFast: boolean;
  /** Evals start when all benchmarks have ended, even if one failed. */
  evalsLast: boolean;
  parallel: number;
  /** Show the jobs' logs as they grow. */
  follow: boolean;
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
    const details = {
      tries: 0,
      verdict: reason === STOPS.interrupted ? 'cancelled' : 'skipped',
      reason,
      files: [],
    } satisfies Partial<Outcome>;
    // An earlier pass is still true, and stays.
    if (record.isDone) return record.outcomeOf(details);
    record.makeRoom();
    return record.write(details);
  };
  const runOrSkip = async (stage: RunSession, task: JobTask): Promise<Outcome> => {
    const stopped = stage.stopped();
    if (stopped && !task.orphan) return skip(task, stopped.reason);
    const { id, name } = task.record.job;
    const outcome = await runJob(stage, task, options, {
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
    const adoptedFirst = some.toSorted((a, b) => Number(!a.orphan) - Number(!b.orphan));
    // An error, such as a full disk, does not stop the other jobs: their workspaces keep what they have measured.
    outcomes.push(...(await session.all(adoptedFirst.map((task) => limit(runOrSkip, stage, task)))));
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
