import path from 'node:path';
import { LOG_FILE, type Outcome } from '#schemas/results/outcome.schema.ts';
import { awaitResult } from '../../core/failures.ts';
import { roundedHours } from '../../core/wording.ts';
import { blamesNode } from '../../results/triage/causes.ts';
import type { Submission } from '../drivers/driver.ts';
import { STOPS, type LaunchExit } from '../launch/exits.ts';
import type { Assignment } from '../launch/launch.ts';
import { excludedNodes } from '../slurm/sbatch.ts';
import { LaunchAttempt, type LaunchEnd } from './attempt.ts';
import { secondsSince, type ProgressSink } from './execution.ts';
import type { AttemptProgress } from './launch-record.schema.ts';
import { LaunchRecord } from './launch-record.ts';
import type { NodeFailureLog } from './node-failures.ts';
import { nodesToAvoid, nodesToBlame } from './node-health.ts';
import type { JobRecord } from './outcomes.ts';
import type { RunSession } from './session.ts';

/** A job's launch whose run was killed. */
export interface Orphan {
  launch: LaunchRecord;
  progress: AttemptProgress;
  submission: Submission | undefined;
  /** It is `lost` if it was never submitted, was cancelled, or left no sign of how it ended. */
  state: 'live' | 'ended' | 'lost';
}

export interface JobTask {
  assignment: Assignment;
  record: JobRecord;
  pointDigest: string;
  /** Taken over as the job's first try. */
  orphan?: Orphan;
}

/** What the jobs of one run share. */
export interface SharedRunState {
  snapshot: string;
  nodeFailures: NodeFailureLog;
}

/** Runs one launch, and writes its outcome. `begin` starts it or takes it over. */
export async function concludeLaunch(
  session: RunSession,
  { assignment, record }: Pick<JobTask, 'assignment' | 'record'>,
  { launch, progress: { startedAt, ...progress } }: Pick<Orphan, 'launch' | 'progress'>,
  sink: ProgressSink,
  begin: (attempt: LaunchAttempt) => Promise<LaunchExit>,
): Promise<Outcome> {
  const { gpus, heldGpus = gpus } = assignment.job;
  const store = async (end: LaunchEnd): Promise<Outcome> => {
    const blamed = end.cause && blamesNode(end.cause) ? await nodesToBlame(session, end.nodes ?? []) : [];
    const failedNodes = [...progress.failedNodes, ...blamed];
    return record.write({
      ...progress,
      ...end,
      seconds: secondsSince(session.ports.clock, startedAt),
      gpuHours: roundedHours(progress.gpuHours + (heldGpus * (end.runSeconds ?? 0)) / 3600),
      failedNodes: failedNodes.length > 0 ? failedNodes : undefined,
    });
  };
  const attempt = new LaunchAttempt(session, assignment, launch, record.folder, sink);
  return attempt.finish(begin(attempt), store);
}

/** One try. While its Slurm job is pending, it also excludes the nodes that other jobs find to be bad. */
async function launchAnew(
  session: RunSession,
  task: JobTask,
  { progress, snapshot, suspects }: { progress: AttemptProgress; snapshot: string; suspects: () => string[] },
  sink: ProgressSink,
): Promise<Outcome> {
  const { assignment, record } = task;
  const { tries, attempt, cluster, runner } = progress;
  // Write a provisional outcome first. If this process is killed, the job must not look as if it got no runner.
  record.write({ attempt, tries, verdict: 'cancelled', reason: STOPS.unfinished, cluster, runner, files: [] });
  let known = suspects();
  const avoid = await nodesToAvoid(session, assignment, known);
  if (avoid.length > 0) sink.say(`avoiding ${avoid.join(', ')}`);
  const whilePending = async (id: string): Promise<void> => {
    const now = suspects();
    if (now.length === known.length) return;
    const more = await nodesToAvoid(session, assignment, (known = now));
    await awaitResult(session.ports.slurm.exclude(id, excludedNodes({ ...assignment, avoid: more })));
  };
  const log = path.join(record.folder, LOG_FILE);
  const keep = {
    log,
    after: session.ports.workspaces.sizeOf(log),
    secrets: assignment.plan.settings.launch.secrets,
  };
  const launch = LaunchRecord.open(session, { keep, progress });
  const placed = { record, assignment: { ...assignment, avoid } };
  return concludeLaunch(session, placed, { launch, progress }, { ...sink, whilePending }, (one) => one.start(snapshot));
}

/** Runs a job, and again after a transient failure. */
export async function runJob(
  session: RunSession,
  task: JobTask,
  state: SharedRunState,
  sink: ProgressSink,
): Promise<Outcome> {
  const { assignment, record, pointDigest } = task;
  const { target, runner, plan } = assignment;
  const { cluster } = target;
  const { retries, 'poll-seconds': pollSeconds } = plan.settings.launch;
  const { clock } = session.ports;
  const first = { attempt: record.attempt, tries: 1, startedAt: clock.now(), gpuHours: 0, failedNodes: [] };
  let progress: AttemptProgress = task.orphan?.progress ?? { ...first, pointDigest, cluster, runner };
  let avoidsNodes = true;
  const suspects = (): string[] =>
    avoidsNodes ? [...state.nodeFailures.badNodes(cluster), ...progress.failedNodes] : [];

  for (let { orphan } = task; ; orphan = undefined) {
    const submission = orphan?.submission;
    if (!orphan) record.makeRoom(progress.tries > 1);
    const outcome = await (orphan
      ? concludeLaunch(session, task, orphan, sink, (attempt) => attempt.resume(submission, true))
      : launchAnew(session, task, { progress, snapshot: state.snapshot, suspects }, sink));
    const { cause, tries, gpuHours = 0, failedNodes = [] } = outcome;
    // With a constraint, the nodes that are left may be too few. A suspect node is better than none.
    if (cause?.id === 'slurm-refused' && suspects().length > 0) {
      avoidsNodes = false;
      continue;
    }
    const blamed = failedNodes.slice(progress.failedNodes.length);
    if (blamed.length > 0) state.nodeFailures.add({ cluster, failedNodes: blamed });
    if (cause?.class !== 'transient' || tries > retries) return outcome;
    sink.say(`${cause.summary.en}; starting again (try ${tries + 1} of ${retries + 1})`);
    await clock.sleep(tries * pollSeconds * 1000, session.signal);
    if (session.stopped()) return outcome;
    progress = { ...progress, tries: tries + 1, gpuHours, failedNodes };
  }
}
