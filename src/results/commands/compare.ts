import type { Context } from '../../ports/context.ts';
import { findBaseline, type BaselineSources } from '../baseline/find.ts';
import { sweepFrom, type SweepResult } from '../sweep.ts';
import { collect, type CollectOptions } from './collect.ts';

export interface CompareOptions extends CollectOptions {
  /** A reference; by default the setting `baseline.source`. */
  baseline?: string;
  runId?: string;
  labels?: string[];
}

/** Compares the sweep with a baseline. Throws if the baseline can't be read. */
export async function compare(
  context: Context,
  sources: BaselineSources,
  options: CompareOptions,
): Promise<SweepResult> {
  const { plan, runId, labels, baseline: reference } = options;
  const collection = collect(context, options);
  const baseline = await findBaseline(context, sources, { plan, reference, runId, jobs: collection.jobs });
  return sweepFrom(plan, collection, { runId, baseline, labels });
}

/** What `compare --format json` prints. */
export function comparisonJson({
  baseline,
  verdict,
  accepted,
  counts,
  gpuHours,
  series,
  points,
  pairings,
}: SweepResult): unknown {
  return {
    baseline: baseline?.reference ?? null,
    verdict,
    accepted,
    counts,
    gpuHours,
    series: series.map(({ config, name, level, points: own, changes, withinTarget }) => ({
      config,
      name,
      level,
      points: own.length,
      changes: Object.fromEntries([...changes].map(([{ id }, change]) => [id, change])),
      withinTarget,
    })),
    points: points.map((point) => {
      const { result, conc, task, level, problem, unmatched, figures, deltas, baseline: before } = point;
      const metrics = point.metrics
        .map(
          (metric) =>
            [
              metric.id,
              { value: figures[metric.id], baseline: before?.figures[metric.id], ...deltas.get(metric) },
            ] as const,
        )
        .filter(([, figure]) => (figure.value ?? figure.baseline) !== undefined);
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
        unchecked: point.unchecked.length > 0 ? point.unchecked.map(({ id }) => id) : undefined,
        measurements: point.samples.length,
        metrics: Object.fromEntries(metrics),
        baseline: before && {
          date: before.date,
          image: before.image,
          runUrl: before.runUrl,
          commit: before.commit,
          runs: before.runs,
        },
        reference: typeof against === 'object' ? { job: against.result.job.id, changes } : undefined,
      };
    }),
  };
}
