import type { Bilingual } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { measuredConcurrencies, topologyOf } from '../../matrix/row.ts';
import type { Job, Plan, Policy } from '../../plan/plan.schema.ts';
import { whyShortened } from '../../plan/policy.ts';

/** Some concurrencies of a job. */
export interface JobPoints {
  job: Job;
  points: number[];
}

/** Equal wherever the same thing is measured, whatever the commit and however the points are split into jobs. */
export function pointKeys({ job: { kind, config, row, recipe }, points }: JobPoints): string[] {
  const suite = kind === 'eval' ? [row['eval-framework'] ?? null, row['eval-suite'] ?? null] : null;
  const shared = digestOf([config, topologyOf(row), recipe?.digest ?? null, suite]);
  return points.map((conc) => `${conc} ${shared}`);
}

/** The points of a plan that are not among those measured. */
export function uncovered({ jobs }: Plan, measured: JobPoints[]): JobPoints[] {
  const known = new Set(measured.flatMap(pointKeys));
  return jobs
    .filter(({ repeatOf }) => repeatOf === undefined)
    .flatMap((job) => {
      const planned = measuredConcurrencies(job.row);
      const keys = pointKeys({ job, points: planned });
      const points = planned.filter((_, index) => !known.has(keys[index] ?? ''));
      return points.length > 0 ? { job, points } : [];
    });
}

export const pointCount = (found: JobPoints[]): number => found.reduce((sum, { points }) => sum + points.length, 0);

/** How a run differs from a real sweep, if it does. */
export function whyNotReusable(policy: Policy): Bilingual | undefined {
  return policy.evalsOnly ? { en: 'ran evals only', zh: '只运行了评测' } : whyShortened(policy);
}
