import path from 'node:path';
import { asFailure, InputError, UsageError } from '../../core/failures.ts';
import { RESULTS_FOLDER } from '../../core/names.ts';
import { pluralize } from '../../core/wording.ts';
import { inputsOfPlan } from '../../plan/inputs/compare.ts';
import { canaryOf, jobWithId } from '../../plan/jobs.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { Runners } from '../../project/runners/runners.ts';
import type { DriverName } from '../../project/settings/launch.schema.ts';
import type { Outcome } from '../../results/outcome.schema.ts';
import { triage } from '../../results/triage/triage.ts';
import { demandsOf } from '../capacity/demands.ts';
import { passGate, type GateOptions } from '../capacity/gate.ts';
import { driverOf } from '../drivers/table.ts';
import { HIDDEN, launchOf } from '../launch/environment.ts';
import { notStarted } from '../launch/exits.ts';
import type { Launch } from '../launch/launch.ts';
import { checkClusterIds, type HostHint } from '../launch/target.ts';
import { assign, checkLaunch } from '../run/assign.ts';
import { LaunchRecord, newLaunchDir } from '../run/launch-record.ts';
import { jobDigest, JobRecord } from '../run/outcomes.ts';
import { runJobs, type JobTask } from '../run/run-jobs.ts';
import type { RunSession } from '../run/session.ts';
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
  attempt?: number;
  /** If absent, capacity is not checked. */
  gate?: GateOptions;
  stage: boolean;
}

/** The jobs that `canRun`. `none` is the error when there are none, and `others` describes the rest in a notice. */
function runnableJobs(
  { context }: RunSession,
  jobs: Job[],
  canRun: (job: Job) => boolean,
  { none, others }: { none: string; others: string },
): Job[] {
  const own = jobs.filter(canRun);
  if (own.length === 0 && jobs.length > 0) throw new InputError(none);
  if (own.length < jobs.length)
    context.log.notice(`leaving out ${pluralize(jobs.length - own.length, 'job')} ${others}`);
  return own;
}

/** A runner's name picks the launcher, so another runner's job would be measured on the wrong GPUs. */
function jobsOfRunner(session: RunSession, plan: Plan, jobs: Job[], runner: string): Job[] {
  if (!Object.values(plan.runners.labels).flat().includes(runner)) return jobs;
  const runners = new Runners(plan.runners);
  return runnableJobs(session, jobs, ({ row }) => (runners.names(row.runner) ?? [row.runner]).includes(runner), {
    none: `${runner} has none of the runner labels of these jobs`,
    others: `with labels that ${runner} lacks`,
  });
}

function jobsOfCluster(session: RunSession, plan: Plan, jobs: Job[], cluster: string): Job[] {
  checkClusterIds(plan, [cluster]);
  return runnableJobs(session, jobs, ({ clusters }) => clusters.includes(cluster), {
    none: `none of these jobs can run on ${cluster}`,
    others: 'for other clusters',
  });
}

function chosenJobs(session: RunSession, plan: Plan, { job: id, cluster, runner }: RunOptions): Job[] {
  const named = id === undefined ? plan.jobs : [jobWithId(plan, id)];
  const jobs = cluster === undefined ? named : jobsOfCluster(session, plan, named, cluster);
  // A workflow runs a single job, and GitHub has already matched the runner's labels.
  return runner === undefined || id !== undefined ? jobs : jobsOfRunner(session, plan, jobs, runner);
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
      record.write({ tries: 0, verdict: 'failed', reason, cause, files: [] });
    }
    throw error;
  }
}

/** Two runs of one job would both use GPU time, and each would remove the other's results. */
function assertNoOtherRun(session: RunSession, records: JobRecord[]): void {
  const folders = new Set(records.map(({ folder }) => folder));
  for (const { stored } of LaunchRecord.all(session)) {
    const folder = stored.keep && path.dirname(stored.keep.log);
    if (folder === undefined || !folders.has(folder) || !session.ports.processes.isAlive(stored.owner)) continue;
    throw new InputError(`process ${stored.owner.pid} is still running a job into ${folder}; wait for it, or stop it`);
  }
}

function parallelOf(plan: Plan, tasks: JobTask[], { parallel, runner }: RunOptions): number {
  const onSlurm = tasks.every(({ assignment }) => driverOf(assignment.target).usesSlurm);
  const sharesName = !onSlurm && runner !== undefined && plan.settings.launch['cancel-by-runner-name'];
  if (sharesName && tasks.length > 1 && parallel !== undefined && parallel > 1)
    throw new UsageError(`jobs that all run as ${runner} would cancel each other's Slurm jobs; drop --parallel`);
  return parallel ?? (onSlurm ? PARALLEL_ON_SLURM : 1);
}

/** Runs a plan's jobs, or one of them, and gives their outcomes in the plan's order. */
export async function run(session: RunSession, plan: Plan, options: RunOptions): Promise<Outcome[]> {
  const { context } = session;
  const results = path.resolve(context.cwd, options.results ?? RESULTS_FOLDER);
  const jobs = chosenJobs(session, plan, options);
  await clean(session);

  const isWholePlan = options.job === undefined;
  const inputs = inputsOfPlan(plan, context.git.workingTree());
  const records = jobs.map(
    (job) => new JobRecord(session, results, job, (where) => jobDigest(plan, job, inputs, where), options.attempt),
  );
  assertNoOtherRun(session, records);
  const pending = records.filter((record) => !isWholePlan || options.fresh || !record.isDone);
  const passed = records.length - pending.length;
  if (passed > 0) context.log.notice(`${pluralize(passed, 'job')} passed in an earlier run; --fresh runs all again`);
  const stale = isWholePlan && !options.fresh ? pending.filter(({ isStale }) => isStale).length : 0;
  if (stale > 0)
    context.log.notice(`running ${pluralize(stale, 'passed job')} again, since files or the environment have changed`);
  const tasks = pending.map((record) => taskOf(session, plan, record, options));
  const parallel = parallelOf(plan, tasks, options);
  if (tasks.length > 0) warnOfEmptySubmodules(session, plan);

  const assignments = tasks.map(({ assignment }) => assignment);
  if (options.gate && tasks.length > 0) {
    const placed = assignments.map(({ job, target }) =>
      target.cluster ? { ...job, clusters: [target.cluster] } : job,
    );
    const sweep = { ...plan, jobs: placed };
    const demands = demandsOf(sweep, undefined, new Map(assignments.map(({ job, target }) => [job.id, target])));
    await passGate(context, session.ports, sweep, { ...options.gate, signal: session.signal }, demands);
  }
  if (options.stage) await stageImages(session, assignments);

  const canary =
    isWholePlan && plan.canary !== null ? (jobs.find(({ id }) => id === plan.canary) ?? canaryOf(jobs)) : undefined;
  const { failFast, evalsLast = false } = plan.policy;
  const follow = options.follow ?? !isWholePlan;
  const outcomes = await runJobs(session, tasks, { canary: canary?.id, failFast, evalsLast, parallel, follow });
  const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
  return records.flatMap(({ job, earlier }) => byId.get(job.id) ?? earlier ?? []);
}

export type PlannedLaunch = Launch & { id: string; driver: DriverName };

/** What `run` would start for each job, with secrets hidden. It changes nothing. */
export function dryRun(session: RunSession, plan: Plan, options: RunOptions): PlannedLaunch[] {
  checkClusterIds(plan);
  const { env } = session.ports;
  const secrets = plan.settings.launch.secrets.filter((name) => env[name]);
  const host = { ...env, ...Object.fromEntries(secrets.map((name) => [name, HIDDEN])) };
  return chosenJobs(session, plan, options).map((job) => {
    const assignment = { ...assign(session, plan, job, options), host };
    return { id: job.id, driver: assignment.target.driver, ...launchOf(assignment, newLaunchDir(session)) };
  });
}
