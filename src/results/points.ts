import { groupBy } from '../core/collections.ts';
import { definedFields } from '../core/values.ts';
import { originalId } from '../plan/repeats.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import { figuresOf, metricsOf } from './baseline/metrics.ts';
import type { JobResult } from './collection.ts';
import type { Measurement } from './judging/measurement.ts';
import { OWN_FIELD, ownFactsIn } from './rows/own-facts.ts';

/** A planned point with its first row. If it was repeated, that row has the other figures too. */
export interface MeasuredPoint extends Measurement {
  result: JobResult;
  /** The job and its repeats. */
  results: JobResult[];
}

/** One point for each planned concurrency or task, however often it was measured. */
export function measuredPoints(jobs: JobResult[], settings: Settings): MeasuredPoint[] {
  const metrics = metricsOf(settings);
  return [...groupBy(jobs, ({ job }) => originalId(job)).values()].flatMap((results) => {
    const all = results.flatMap((result) => result.measurements.map((point) => ({ ...point, result, results })));
    if (results.length === 1) return all;
    return [...groupBy(all, ({ conc, task }) => `${conc} ${task}`).values()].map((runs) => {
      const [first = runs[0], ...others] = runs.filter(({ row }) => row);
      if (!first.row || others.length === 0) return first;
      const repeats = others.map(({ row = {} }) => definedFields(figuresOf(row, metrics)));
      return { ...first, row: { ...first.row, [OWN_FIELD]: { ...ownFactsIn(first.row), repeats } } };
    });
  });
}
