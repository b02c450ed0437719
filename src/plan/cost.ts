import { groupBy } from '../core/collections.ts';
import { concurrenciesOf, isAgentic } from '../matrix/row.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Amount, Cost, Job } from './plan.schema.ts';

/** The time that a job spends measuring. Start-up is not counted, and evals have no set duration. */
function measuredMinutes({ kind, row }: Job, settings: Settings): number {
  if (kind === 'eval') return 0;
  return isAgentic(row) ? row.duration / 60 : concurrenciesOf(row).length * settings.cost['fixed-point-minutes'];
}

export function amountOf(jobs: Job[], settings: Settings): Amount {
  const gpuHours = (gpuMinutes: (job: Job) => number): number =>
    Math.round((jobs.reduce((sum, job) => sum + gpuMinutes(job), 0) / 60) * 100) / 100;
  const evalJobs = jobs.filter(({ kind }) => kind === 'eval').length;
  return {
    jobs: jobs.length,
    benchmarkJobs: jobs.length - evalJobs,
    evalJobs,
    nodes: jobs.reduce((most, { nodes }) => Math.max(most, nodes), 0),
    gpus: jobs.reduce((most, { gpus }) => Math.max(most, gpus), 0),
    gpuHours: {
      floor: gpuHours((job) => job.gpus * Math.min(measuredMinutes(job, settings), job.timeLimitMinutes)),
      ceiling: gpuHours((job) => (job.heldGpus ?? job.gpus) * job.timeLimitMinutes),
    },
  };
}

/** A job whose label reaches several clusters, or none, is counted under the label. */
const whereItRuns = ({ clusters, row }: Job): string => (clusters.length === 1 ? clusters.join() : row.runner);

/** `jobsUnder` gives the jobs that the same change would have with and without trimming. */
export function costOf(jobs: Job[], settings: Settings, jobsUnder?: (trim: boolean) => Job[]): Cost {
  const count = (matches: (job: Job) => boolean): number => jobs.filter(matches).length;
  const labels = jobsUnder && jobs.length > 0 ? Object.entries(settings.labels.primary) : [];
  return {
    total: amountOf(jobs, settings),
    clusters: [...groupBy(jobs, whereItRuns)].map(([cluster, group]) => ({ cluster, ...amountOf(group, settings) })),
    labels: labels.map(([label, { trim }]) => ({ label, ...amountOf(jobsUnder?.(trim) ?? jobs, settings) })),
    assumed: {
      nodes: count(({ assumed }) => assumed.includes('nodes')),
      timeLimit: count(({ assumed }) => assumed.includes('time-limit')),
      duration: count(({ kind, row }) => kind === 'eval' || !isAgentic(row)),
    },
  };
}
