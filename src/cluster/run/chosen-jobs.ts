import { InputError } from '../../core/failures.ts';
import { pluralize } from '../../core/wording.ts';
import { partToRun } from '../../plan/carried.ts';
import { jobWithId } from '../../plan/jobs.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { Runners } from '../../project/runners/runners.ts';
import { checkClusterIds, type HostHint } from '../launch/target.ts';
import type { RunSession } from './session.ts';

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

/** The jobs of a plan that this machine is to run. */
export function chosenJobs(
  session: RunSession,
  plan: Plan,
  { job: id, cluster, runner }: HostHint & { job?: string },
): Job[] {
  const named = id === undefined ? partToRun(plan).jobs : [jobWithId(plan, id)];
  const jobs = cluster === undefined ? named : jobsOfCluster(session, plan, named, cluster);
  // A workflow runs a single job, and GitHub has already matched the runner's labels.
  return runner === undefined || id !== undefined ? jobs : jobsOfRunner(session, plan, jobs, runner);
}
