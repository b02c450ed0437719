// What is said of a series as a whole, and which series and points are the worst.
import { greatest } from 'd3-array';
import type { LatencyTarget } from '../../project/configs/verdict.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { seriesName, type ComparedPoint, type ComparedSeries } from './compare.ts';
import { changeOf, meanChange, worstLevel, type Delta, type Level } from './deltas.ts';
import { BUILT_IN, limitOf, type Figures, type Metric } from './metrics.ts';

export interface Finding {
  point: ComparedPoint;
  metric: Metric;
  delta: Delta;
}

/** A series' highest total throughput within a latency target. */
type Best = { conc: number; total: number };

export interface Series extends ComparedSeries {
  config: string;
  /** Within its config. */
  name: string;
  level: Level;
  /** The geometric mean of its points' changes. */
  changes: Map<Metric, number>;
  worst?: Finding;
  /** A side is absent where none of its points is within the target. */
  withinTarget?: { target: LatencyTarget; now?: Best; before?: Best; change?: number };
}

const LEVELS: Level[] = ['fine', 'warn', 'fail'];

/** Orders findings: by level, losses before gains, throughput and scores first, and then by size. */
function weightsOf(finding: Finding | undefined): number[] {
  if (!finding) return [0, 0, 0, -Infinity];
  const { point, metric, delta } = finding;
  const isMarked = delta.level !== 'fine';
  const size =
    (delta.unlikely ? Math.abs(delta.change) : delta.change * metric.worse) /
    (Math.min(limitOf(metric, 'warn', point.result.job), 100) || 1);
  return [LEVELS.indexOf(delta.level), Number(isMarked && !delta.unlikely), Number(metric.worse < 0), size];
}

const byWeights = (a: number[], b: number[]): number =>
  a.map((weight, index) => (b[index] ?? 0) - weight).find(Boolean) ?? 0;

export const worstFirst = (a: Finding, b: Finding): number => byWeights(weightsOf(a), weightsOf(b));

export const worstFindingOf = (point: ComparedPoint): Finding | undefined =>
  [...point.deltas].map(([metric, delta]) => ({ point, metric, delta })).sort(worstFirst)[0];

function bestWithin(target: LatencyTarget, sides: [conc: number, figures: Figures | undefined][]): Best | undefined {
  const isWithin = (figures: Figures): boolean =>
    Object.entries(target).every(([name, ms]) => (figures[name.replace(/-ms$/, '')] ?? Infinity) <= ms / 1000);
  const within = sides.flatMap(([conc, figures]) =>
    figures?.total !== undefined && isWithin(figures) ? { conc, total: figures.total } : [],
  );
  return greatest(within, ({ total }) => total);
}

function withinTargetOf({ points }: ComparedSeries, { baseline }: Settings): Series['withinTarget'] {
  const { job } = points[0].result;
  const target = job.latencyTarget ?? baseline['latency-target'] ?? {};
  const measured = points.filter(({ row }) => row);
  if (job.kind === 'eval' || Object.keys(target).length === 0 || measured.length === 0) return undefined;
  const now = bestWithin(
    target,
    measured.map(({ conc, figures }) => [conc, figures]),
  );
  const before = bestWithin(
    target,
    measured.map((point) => [point.conc, point.baseline?.figures]),
  );
  return { target, now, before, change: changeOf(BUILT_IN.total, now?.total, before?.total) };
}

function summarised(series: ComparedSeries, settings: Settings): Series {
  const { points } = series;
  const [{ result, task, metrics }] = points;
  const changes = metrics.flatMap((metric) => {
    const change = meanChange(
      metric,
      points.flatMap(({ deltas }) => deltas.get(metric)?.change ?? []),
    );
    return change === undefined ? [] : [[metric, change] as const];
  });
  return {
    ...series,
    config: result.job.config,
    name: [seriesName(result.job), task].filter(Boolean).join(' '),
    level: worstLevel((level) => points.some((point) => point.level === level)),
    changes: new Map(changes),
    worst: points.flatMap((point) => worstFindingOf(point) ?? []).sort(worstFirst)[0],
    withinTarget: withinTargetOf(series, settings),
  };
}

/** The worst first. A series counts by its mean in the metric of its worst figure. */
export function rankedSeries(all: ComparedSeries[], settings: Settings): Series[] {
  const weights = ({ level, worst, changes }: Series): number[] => [
    LEVELS.indexOf(level),
    ...weightsOf(worst && { ...worst, delta: { ...worst.delta, change: changes.get(worst.metric) ?? 0 } }),
  ];
  return all.map((series) => summarised(series, settings)).sort((a, b) => byWeights(weights(a), weights(b)));
}
