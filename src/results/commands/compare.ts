import type { Context } from '../../ports/context.ts';
import { METRICS } from '../baseline/figures.ts';
import { findBaseline, type BaselineSources } from '../baseline/find.ts';
import { sweepFrom, type SweepResult } from '../sweep.ts';
import { collect, type CollectOptions } from './collect.ts';

export interface CompareOptions extends CollectOptions {
  /** A reference; by default the setting `baseline.source`. */
  baseline?: string;
  runId?: string;
}

/** Compares the sweep with a baseline. Throws if the baseline can't be read. */
export async function compare(
  context: Context,
  sources: BaselineSources,
  options: CompareOptions,
): Promise<SweepResult> {
  const { plan, runId, baseline: reference } = options;
  const collection = collect(context, options);
  const baseline = await findBaseline(context, sources, { plan, reference, runId, jobs: collection.jobs });
  return sweepFrom(plan, collection, { runId, baseline });
}

/** What `compare --format json` prints. */
export function comparisonJson({ baseline, counts, points, pairings }: SweepResult): unknown {
  return {
    baseline: baseline?.reference ?? null,
    counts,
    points: points.map((point) => {
      const { result, conc, task, level, problem, unmatched, figures, deltas, baseline: before } = point;
      const metrics = METRICS.filter((metric) => (figures[metric] ?? before?.figures[metric]) !== undefined).map(
        (metric) => [metric, { value: figures[metric], baseline: before?.figures[metric], ...deltas[metric] }] as const,
      );
      const { against, changes } = pairings.get(point) ?? {};
      return {
        job: result.job.id,
        config: result.job.config,
        variant: result.job.variant,
        params: result.job.row.params,
        conc,
        task,
        level,
        problem: problem?.kind,
        unmatched,
        metrics: Object.fromEntries(metrics),
        baseline: before && { date: before.date, image: before.image, runUrl: before.runUrl },
        reference: typeof against === 'object' ? { job: against.result.job.id, changes } : undefined,
      };
    }),
  };
}
