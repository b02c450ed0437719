import { definedFields } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { JobResult } from '../collection.ts';
import type { Measurement } from '../judging/measurement.ts';
import { identityOf } from '../rows/identity.ts';
import { matcherOf, type BaselinePoint, type BaselineRows } from './baseline.ts';
import { figuresOf, METRICS, type Figures, type Metric } from './figures.ts';

export type Level = 'fine' | 'warn' | 'fail';

export interface Delta {
  /** Percent of the baseline; for a score, percentage points. */
  change: number;
  level: Level;
}

export interface ComparedPoint extends Measurement {
  result: JobResult;
  /** Empty without a row. */
  figures: Figures;
  baseline?: BaselinePoint;
  /** Why a baseline has no row for it. */
  unmatched?: 'absent' | 'ambiguous';
  deltas: Partial<Record<Metric, Delta>>;
  level: Level;
}

type Thresholds = Settings['baseline']['fail'];

/** Each metric's threshold, and the sign of a change for the worse. */
const RULES: Record<Metric, [threshold: keyof Thresholds, worse: 1 | -1]> = {
  output: ['throughput-percent', -1],
  total: ['throughput-percent', -1],
  ttft: ['latency-percent', 1],
  tpot: ['latency-percent', 1],
  score: ['score-points', -1],
};

const worstLevel = (isReached: (level: 'fail' | 'warn') => boolean): Level =>
  (['fail', 'warn'] as const).find(isReached) ?? 'fine';

/** In percent, or for a score in percentage points. It is rounded, so that a cell that shows -5.0% never exceeds 5. */
export function changeOf(metric: Metric, now: number | undefined, before: number | undefined): number | undefined {
  if (now === undefined || before === undefined || (before === 0 && metric !== 'score')) return undefined;
  return Number(((metric === 'score' ? now - before : now / before - 1) * 100).toFixed(1)) + 0;
}

function deltaOf(metric: Metric, now: number, before: number, { baseline }: Settings): Delta | undefined {
  const change = changeOf(metric, now, before);
  if (change === undefined) return undefined;
  const [threshold, worse] = RULES[metric];
  return { change, level: worstLevel((level) => change * worse > (baseline[level][threshold] ?? Infinity)) };
}

function deltasOf(figures: Figures, baseline: Figures, settings: Settings): ComparedPoint['deltas'] {
  const deltas: ComparedPoint['deltas'] = {};
  for (const metric of METRICS) {
    const [now, before] = [figures[metric], baseline[metric]];
    if (now !== undefined && before !== undefined) deltas[metric] = deltaOf(metric, now, before, settings);
  }
  return deltas;
}

/** Every planned point, beside its row of the baseline where there is one. */
export function comparePoints(
  jobs: JobResult[],
  baseline: BaselineRows | undefined,
  settings: Settings,
): ComparedPoint[] {
  const match = baseline && matcherOf(baseline.points, settings);
  return jobs.flatMap((result) =>
    result.measurements.map((measurement): ComparedPoint => {
      const { conc, task, row } = measurement;
      const point = { ...measurement, result, figures: row ? figuresOf(row) : {} };
      const isUnscored = result.job.kind === 'eval' && task === undefined;
      const planned = isUnscored
        ? undefined
        : match?.({ ...identityOf(result.job.row, conc), ...definedFields({ task }) });
      // Fall back to the row: a launcher that describes the topology in its own way did so in the baseline too.
      const found = planned === 'absent' && row ? match?.(row) : planned;
      if (typeof found !== 'object') return { ...point, unmatched: found, deltas: {}, level: 'fine' };
      const deltas = deltasOf(point.figures, found.figures, settings);
      const level = worstLevel((name) => METRICS.some((metric) => deltas[metric]?.level === name));
      return { ...point, baseline: found, deltas, level };
    }),
  );
}
