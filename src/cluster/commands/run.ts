import path from 'node:path';
import { asFailure, InputError, UsageError } from '../../core/failures.ts';
import { RESULTS_FOLDER } from '../../core/names.ts';
import { pluralize } from '../../core/wording.ts';
import { inputsOfPlan } from '../../plan/inputs/compare.ts';
import { canaryOf } from '../../plan/jobs.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { withRepeats } from '../../plan/repeats.ts';
import type { DriverName } from '../../project/settings/launch.schema.ts';
import { badNodeNote, badNodesIn } from '../../results/bad-nodes.ts';
import type { Outcome } from '../../results/outcome.schema.ts';
import { recordRepeats } from '../../results/recorded-repeats.ts';
import { triage } from '../../results/triage/triage.ts';
import { demandsOf } from '../capacity/demands.ts';
import { closedGate, gate, type GateOptions } from '../capacity/gate.ts';
import { driverOf } from '../drivers/table.ts';
import { HIDDEN, launchOf } from '../launch/environment.ts';
import { notStarted } from '../launch/exits.ts';
import type { Launch } from '../launch/launch.ts';
import { checkClusterIds, type HostHint } from '../launch/target.ts';
import { assign, checkLaunch } from '../run/assign.ts';
import { chosenJobs } from '../run/chosen-jobs.ts';
import { newLaunchDir } from '../run/launch-record.ts';
import { NodeFailureLog } from '../run/node-failures.ts';
import { adopt } from '../run/orphans.ts';
import { jobDigest, JobRecord } from '../run/outcomes.ts';
import { withResultsLock } from '../run/results-lock.ts';
import type { JobTask } from '../run/run-job.ts';
import { runJobs } from '../run/run-jobs.ts';
import type { RunSession } from '../run/session.ts';
import { withSnapshot } from '../run/snapshot.ts';
import { clean } from './clean.ts';
import { stageImages } from './stage.ts';

/** Slurm isolates jobs. Other drivers run one at a time, since processes on one machine disturb each other. */
const PARALLEL_ON_SLURM = 32;

export interface RunOptions extends HostHint {
  job?: string;
  results?: string;
  parallel?: number;
  follow?: boolean;
  /** Also run the jobs that have passed before. */
  fresh?: boolean;
  /** How many times each benchmark job runs, in place of what the plan says. */
  repeats?: number;
  attempt?: number;
  /** If absent, capacity is not checked. */
  gate?: GateOptions;
  stage: boolean;
}

function warnOfEmptySubmodules({ context, ports }: RunSession, { settings }: Plan): void {
  const empty = settings.checkout.submodules ? ports.workspaces.emptySubmodules(context.git.root) : [];
  if (empty.length === 0) return;
  context.log.warning(
    `jobs will find these submodules empty: ${empty.join(', ')}; run \`git submodule update --init --recursive\`, or set \`checkout.submodules: false\``,
  );
}

function taskOf(session: RunSession, plan: Plan, record: JobRecord, options: RunOptions): JobTask {
  try {
    checkClusterIds(plan);
    const assignment = assign(session, plan, record.job, options);
    checkLaunch(session, assignment);
    return { assignment, record, pointDigest: record.digestOn({ ...options, cluster: assignment.target.cluster }) };
  } catch (error) {
    // Write an outcome, since a workflow's report learns about a job only from that.
    if (options.job !== undefined && !record.isDone) {
      const { reason } = notStarted(asFailure(error).message);
      const cause = triage({ log: '', reason }, plan.settings);
      record.makeRoom();
      record.write({ tries: 0, verdict: 'failed', reason, cause, files: [] });
    }
    throw error;
  }
}

function parallelOf(plan: Plan, tasks: JobTask[], { parallel, runner }: RunOptions): number {
  const onSlurm = tasks.every(({ assignment }) => driverOf(assignment.target).usesSlurm);
  const sharesName = !onSlurm && runner !== undefined && plan.settings.launch['cancel-by-runner-name'];
  if (sharesName && tasks.length > 1 && parallel !== undefined && parallel > 1)
    throw new UsageError(`jobs that all run as ${runner} would cancel each other's Slurm jobs; drop --parallel`);
  return parallel ?? (onSlurm ? PARALLEL_ON_SLURM : 1);
}

/** The gate and staging. A sweep that still has jobs in Slurm has passed the gate, and its own jobs would close it. */
async function prepareCluster(session: RunSession, plan: Plan, tasks: JobTask[], options: RunOptions): Promise<void> {
  const assignments = tasks.filter(({ orphan }) => !orphan).map(({ assignment }) => assignment);
  if (options.gate && assignments.length > 0 && !tasks.some(({ orphan }) => orphan?.state === 'live')) {
    const placed = assignments.map(({ job, target }) =>
      target.cluster ? { ...job, clusters: [target.cluster] } : job,
    );
    const sweep = { ...plan, jobs: placed };
    const demands = demandsOf(sweep, undefined, new Map(assignments.map(({ job, target }) => [job.id, target])));
    const verdicts = await gate(
      session.context,
      session.ports,
      sweep,
      { ...options.gate, signal: session.signal },
      demands,
    );
    const failure = closedGate(verdicts);
    if (failure) throw failure;
  }
  if (options.stage) await stageImages(session, assignments);
}

/** An outcome's digest is of the checkout, so it must still be true of the snapshot. */
function assertUnchanged(session: RunSession, plan: Plan, tasks: JobTask[], options: RunOptions): void {
  const inputs = inputsOfPlan(plan, session.context.git.workingTree());
  const changed = tasks.find(({ assignment: { job }, pointDigest }) => {
    const { cluster } = assign(session, plan, job, options).target;
    return pointDigest !== jobDigest(plan, job, inputs, { ...options, cluster });
  });
  if (changed)
    throw new InputError(`the files of ${changed.assignment.job.config} changed while they were copied; run again`);
}

async function runLocked(
  session: RunSession,
  plan: Plan,
  jobs: Job[],
  results: string,
  options: RunOptions,
): Promise<Outcome[]> {
  const { context } = session;
  const isWholePlan = options.job === undefined;
  if (isWholePlan || options.repeats !== undefined) recordRepeats(context.files, results, options.repeats);
  const inputs = inputsOfPlan(plan, context.git.workingTree());
  const readRecords = (): JobRecord[] =>
    jobs.map(
      (job) => new JobRecord(session, results, job, (where) => jobDigest(plan, job, inputs, where), options.attempt),
    );
  const adopted = await adopt(session, plan, results, readRecords(), isWholePlan);
  const records = readRecords();
  const pending = records.filter(
    (record) => !isWholePlan || options.fresh || !record.isDone || adopted.has(record.job.id),
  );
  const passed = records.length - pending.length;
  if (passed > 0) context.log.notice(`${pluralize(passed, 'job')} passed in an earlier run; --fresh runs all again`);
  const stale = isWholePlan && !options.fresh ? pending.filter(({ isStale }) => isStale).length : 0;
  if (stale > 0)
    context.log.notice(`running ${pluralize(stale, 'passed job')} again, since files or the environment have changed`);
  const tasks = pending.map((record) => ({
    ...taskOf(session, plan, record, options),
    orphan: adopted.get(record.job.id),
  }));
  const parallel = parallelOf(plan, tasks, options);
  if (tasks.length === 0) return records.flatMap(({ earlier }) => earlier ?? []);
  warnOfEmptySubmodules(session, plan);

  const canary =
    isWholePlan && plan.canary !== null ? (jobs.find(({ id }) => id === plan.canary) ?? canaryOf(jobs)) : undefined;
  const { failFast, evalsLast = false } = plan.policy;
  const follow = options.follow ?? !isWholePlan;
  const outcomes = await withSnapshot(session, plan, results, async (snapshot) => {
    assertUnchanged(session, plan, tasks, options);
    await prepareCluster(session, plan, tasks, options).catch((error: unknown) => {
      // After an interruption, go on, so that the jobs that were taken over are cancelled too.
      if (!session.stopped() || adopted.size === 0) throw error;
    });
    const nodeFailures = new NodeFailureLog(session);
    return runJobs(session, tasks, {
      canary: canary?.id,
      failFast,
      evalsLast,
      parallel,
      follow,
      snapshot,
      nodeFailures,
    });
  });
  for (const node of badNodesIn(outcomes)) context.log.warning(badNodeNote(node).en);
  const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
  return records.flatMap(({ job, earlier }) => byId.get(job.id) ?? earlier ?? []);
}

/** Runs a plan's jobs, or one of them, and gives their outcomes in the plan's order. */
export async function run(session: RunSession, planned: Plan, options: RunOptions): Promise<Outcome[]> {
  const plan = withRepeats(planned, options.repeats);
  const results = path.resolve(session.context.cwd, options.results ?? RESULTS_FOLDER);
  const jobs = chosenJobs(session, plan, options);
  await clean(session, { sparesJobs: true });
  return withResultsLock(session, results, options.job, () => runLocked(session, plan, jobs, results, options));
}

export type PlannedLaunch = Launch & { id: string; driver: DriverName };

/** What `run` would start for each job, with secrets hidden. It changes nothing. */
export function dryRun(session: RunSession, planned: Plan, options: RunOptions): PlannedLaunch[] {
  const plan = withRepeats(planned, options.repeats);
  checkClusterIds(plan);
  const { env } = session.ports;
  const secrets = plan.settings.launch.secrets.filter((name) => env[name]);
  const host = { ...env, ...Object.fromEntries(secrets.map((name) => [name, HIDDEN])) };
  return chosenJobs(session, plan, options).map((job) => {
    const assignment = { ...assign(session, plan, job, options), host };
    return { id: job.id, driver: assignment.target.driver, ...launchOf(assignment, newLaunchDir(session)) };
  });
}
