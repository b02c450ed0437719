import { range } from 'd3-array';
import { digestOf } from '../core/digest.ts';
import { costOf } from './cost.ts';
import type { Job, Plan } from './plan.schema.ts';
import { shardsOf } from './shards.ts';

/** The id of the first job that measures the same points. */
export const originalId = ({ id, repeatOf }: Job): string => repeatOf ?? id;

/** Adds the further runs of each benchmark job. They go last, so that a point's runs are apart in time. */
export function repeatedJobs(jobs: Job[], countOf: (job: Job) => number): Job[] {
  const repeats = jobs.flatMap((job) =>
    range(2, job.kind === 'benchmark' ? countOf(job) + 1 : 0).map((number) => {
      const id = job.id.slice(0, -10) + digestOf([job.id, number]).slice(0, 10);
      return { number, job: { ...job, id, name: `${job.name} #${number}`, repeatOf: job.id } };
    }),
  );
  return [...jobs, ...repeats.sort((a, b) => a.number - b.number).map(({ job }) => job)];
}

/** The plan in which every benchmark job runs `count` times, whatever its config and labels asked for. */
export function withRepeats(plan: Plan, count: number | undefined): Plan {
  if (count === undefined) return plan;
  const originals = plan.jobs.filter(({ repeatOf }) => repeatOf === undefined);
  const jobs = repeatedJobs(originals, () => count);
  const repeated = { ...plan, jobs, cost: costOf(jobs, plan.settings) };
  return { ...repeated, shards: shardsOf(repeated) };
}
