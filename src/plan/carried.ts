import { costOf } from './cost.ts';
import { canaryIdOf } from './jobs.ts';
import type { Plan } from './plan.schema.ts';
import { shardsOf } from './shards.ts';

/** The plan without the jobs whose results are carried over. */
export const partToRun = (plan: Plan): Plan => ({
  ...plan,
  jobs: plan.jobs.filter(({ carriedFrom }) => carriedFrom === undefined),
});

/** The plan in which some jobs do not run. `origins` has, by job id, the run that measured each of those. */
export function withCarried(plan: Plan, origins: ReadonlyMap<string, number>): Plan {
  const { settings, policy } = plan;
  const jobs = plan.jobs.map((job) => ({ ...job, carriedFrom: origins.get(job.id) }));
  const toRun = partToRun({ ...plan, jobs });
  const canary = canaryIdOf(toRun.jobs, policy);
  const carried = costOf(
    jobs.filter(({ id }) => origins.has(id)),
    settings,
  ).total;
  const cost = { ...plan.cost, ...costOf(toRun.jobs, settings), labels: plan.cost.labels, carried };
  return { ...plan, jobs, canary, cost, shards: shardsOf({ ...toRun, canary }) };
}
