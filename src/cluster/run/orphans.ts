import path from 'node:path';
import { awaitResult, Failure, toResult } from '../../core/failures.ts';
import { pluralize } from '../../core/wording.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { driverOf } from '../drivers/table.ts';
import { treeOf, type Assignment } from '../launch/launch.ts';
import { endFileOf, parseEndFile } from '../slurm/batch-script.ts';
import { hasEnded } from '../slurm/states.ts';
import { assign } from './assign.ts';
import { storedPlan } from './attempt.ts';
import type { ProcessId } from './launch-record.schema.ts';
import { LaunchRecord } from './launch-record.ts';
import { readLog } from './logs.ts';
import { JobRecord } from './outcomes.ts';
import { concludeLaunch, type JobTask, type Orphan } from './run-job.ts';
import type { RunSession } from './session.ts';

/** The launches on this machine whose run is dead. The run `ended` counts as dead even if its process still exists. */
export function abandonedLaunches(session: RunSession, ended?: ProcessId): LaunchRecord[] {
  const isAbandoned = ({ stored: { owner } }: LaunchRecord): boolean =>
    (owner.pid === ended?.pid && owner.started === ended.started) || !session.ports.processes.isAlive(owner);
  const tags = new Set(LaunchRecord.all(session).flatMap((record) => (isAbandoned(record) ? record.tag : [])));
  // Read again: a record is final only once its owner is dead, and the owner may have closed it meanwhile.
  const records = tags.size === 0 ? [] : LaunchRecord.all(session);
  const isDead = (record: LaunchRecord): boolean => tags.has(record.tag) && isAbandoned(record);
  const busyRunners = records.filter((record) => !isDead(record)).map(({ stored }) => stored.runnerName);
  return records.filter(isDead).map((record) => {
    const { runnerName, keep } = record.stored;
    // The runner has started another job, and Slurm jobs with the runner's name belong to that job.
    if (busyRunners.includes(runnerName)) record.stored.runnerName = undefined;
    // Do not recreate a results folder that has been removed.
    if (keep && !session.context.files.exists(path.dirname(keep.log))) record.stored.keep = undefined;
    return record;
  });
}

/** The results folder and the job that a launch was for. */
export function destinationOf({ stored: { keep } }: LaunchRecord): { results: string; job: string } | undefined {
  const folder = keep && path.dirname(keep.log);
  return folder === undefined ? undefined : { results: path.dirname(folder), job: path.basename(folder) };
}

async function orphanOf(
  session: RunSession,
  launch: LaunchRecord,
  assignment: Assignment,
): Promise<Omit<Orphan, 'progress'>> {
  const { workspaces, slurm } = session.ports;
  await launch.awaitSubmission();
  const read = driverOf(assignment.target).submission?.(launch, assignment);
  const submission = read?.(readLog(workspaces, launch.answerFile)).value;
  if (launch.stored.hasPassed) return { launch, submission, state: 'ended' };
  if (!submission) return { launch, submission, state: 'lost' };

  const { id } = submission;
  const { value: listing } = await session.queue.look(0);
  // Without an answer, the job may be live. Watching it waits for Slurm.
  if (!listing) return { launch, submission, state: 'live' };
  const listed = listing.find((job) => job.id === id);
  // Slurm has given the id to another job.
  if (listed && !launch.owns(listed)) return { launch, submission, state: 'lost' };
  const job =
    listed ?? (await awaitResult(slurm.job(id))).value ?? parseEndFile(id, readLog(workspaces, endFileOf(launch)));
  if (!job || job.state === 'CANCELLED' || (launch.stored.isCancelled && !hasEnded(job)))
    return { launch, submission, state: 'lost' };
  return { launch, submission, state: hasEnded(job) ? 'ended' : 'live' };
}

/** An abandoned launch as its own run saw it. Undefined unless its workspace is there and its outcome is still open. */
async function reopen(session: RunSession, launch: LaunchRecord): Promise<Required<JobTask> | undefined> {
  const { progress } = launch.stored;
  const results = destinationOf(launch)?.results;
  if (!progress || results === undefined) return undefined;
  const { value: assignment, error } = toResult(Failure, () => {
    const plan = storedPlan(session, launch);
    return plan?.jobs.map((job) => assign(session, plan, job, progress, treeOf(launch)))[0];
  });
  if (error) session.context.log.warning(error.message);
  if (!assignment) return undefined;
  const { pointDigest, attempt } = progress;
  const record = new JobRecord(session, results, assignment.job, () => pointDigest, attempt);
  // A run on another machine has made a later attempt.
  if (record.earlier && record.earlier.attempt !== attempt) {
    launch.stored.keep = undefined;
    return undefined;
  }
  return { assignment, record, pointDigest, orphan: { ...(await orphanOf(session, launch, assignment)), progress } };
}

export const describeLaunch = ({ tag, stored: { slurmJobId } }: LaunchRecord): string =>
  `${tag}${slurmJobId === undefined ? '' : ` (Slurm job ${slurmJobId})`}`;

/** Collects what an abandoned launch has measured, cancels the rest and removes it. True if it is confirmed gone. */
export async function cleanUp(session: RunSession, launch: LaunchRecord): Promise<boolean> {
  const { log } = session.context;
  log.notice(`cleaning up ${describeLaunch(launch)}, which a killed run left`);
  const task = await reopen(session, launch);
  if (task) {
    const { submission, state } = task.orphan;
    const { verdict } = await concludeLaunch(session, task, task.orphan, { say() {} }, (attempt) =>
      attempt.resume(submission, state === 'ended'),
    );
    log.info(`${verdict} ${task.assignment.job.name}`);
  } else {
    await launch.close();
  }
  return launch.stop();
}

/** Takes over the launches that killed runs have left for these jobs, if they measure the same. Cleans up the others. */
export async function adopt(
  session: RunSession,
  plan: Plan,
  results: string,
  records: JobRecord[],
  isWholePlan: boolean,
): Promise<Map<string, Orphan>> {
  const adopted = new Map<string, Orphan>();
  const handled = abandonedLaunches(session).map(async (launch) => {
    const destination = destinationOf(launch);
    if (!destination) return;
    const record = destination.results === results ? records.find(({ job }) => job.id === destination.job) : undefined;
    const isObsolete =
      isWholePlan && destination.results === results && !plan.jobs.some(({ id }) => id === destination.job);
    if (!record && !isObsolete) {
      const advice = '`sweepgate run` there goes on with it, and `sweepgate clean` cancels it';
      return session.context.log.notice(
        `a killed run into ${destination.results} left ${describeLaunch(launch)}; ${advice}`,
      );
    }
    const { orphan } = (await reopen(session, launch)) ?? {};
    if (orphan && orphan.state !== 'lost' && orphan.progress.pointDigest === record?.digestOn(orphan.progress))
      adopted.set(destination.job, orphan);
    else await cleanUp(session, launch);
  });
  await session.all(handled);
  if (adopted.size > 0) session.context.log.notice(`taking over ${pluralize(adopted.size, 'job')} from a killed run`);
  return adopted;
}
