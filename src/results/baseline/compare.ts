import { cached, groupBy } from '../../core/collections.ts';
import { definedFields } from '../../core/values.ts';
import { topologyName } from '../../matrix/fields.ts';
import { scenarioName } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { JobResult } from '../collection.ts';
import { measuredPoints, type MeasuredPoint } from '../points.ts';
import { identityOf } from '../rows/identity.ts';
import { ownFactsOf } from '../rows/own-facts.ts';
import type { Baseline, BaselineRow, BaselineRows } from './baseline.ts';
import {
  changeOf,
  deltaOf,
  hasNoise,
  intervalOf,
  worstLevel,
  type Delta,
  type Evidence,
  type Level,
} from './deltas.ts';
import { matcherOf } from './match.ts';
import { limitOf, metricsOf, samplesOf, type Figures, type Metric } from './metrics.ts';
import { meanFigures, scaledValues, scatterOf } from './noise.ts';
import { timelineOf, baselinePointOf, sinceLastStep, type BaselinePoint, type Timeline } from './samples.ts';

export interface MatchedPoint extends MeasuredPoint {
  /** Its row in each run of the baseline that has one. */
  rows: BaselineRow[];
  /** Why a baseline has no row for it. */
  unmatched?: 'absent' | 'ambiguous';
}

export interface ComparedPoint extends Omit<MatchedPoint, 'metrics'> {
  /** Those that are watched for its kind of job. */
  metrics: Metric[];
  /** One for each time that it was measured. */
  samples: Figures[];
  /** Their means. */
  figures: Figures;
  baseline?: BaselinePoint;
  deltas: Map<Metric, Delta>;
  /** The metrics whose failing threshold could not be checked. Any makes the level `fail`. */
  unchecked: Metric[];
  level: Level;
}

/** Points that differ only in concurrency. */
export interface ComparedSeries {
  points: [ComparedPoint, ...ComparedPoint[]];
  /** Where the baseline is a history. */
  timeline?: Timeline;
}

const variants = new WeakMap<Job, string>();

/** What tells a config's series apart within one scenario. */
export const variantOf = (job: Job): string =>
  cached(variants, job, () => [topologyName(job.row), job.variant].filter(Boolean).join(' '));

export const seriesName = (job: Job): string => `${scenarioName(job.row)} ${variantOf(job)}`;

/** Every planned point, with its rows of the baseline. */
export function matchPoints(jobs: JobResult[], baseline: BaselineRows | undefined, settings: Settings): MatchedPoint[] {
  const match = baseline && matcherOf(baseline.points, settings);
  return measuredPoints(jobs, settings).map((point) => {
    const { conc, task, row, result } = point;
    if (!match || (result.job.kind === 'eval' && task === undefined)) return { ...point, rows: [] };
    const planned = match(Object.assign(identityOf(result.job.row, conc), definedFields({ task }), ownFactsOf(result)));
    // Fall back to the row: a launcher that describes the topology in its own way did so in the baseline too.
    const found = planned === 'absent' && row ? match(row) : planned;
    return typeof found === 'string' ? { ...point, rows: [], unmatched: found } : { ...point, rows: found };
  });
}

function withFigures(point: MatchedPoint, settings: Settings): ComparedPoint {
  const metrics = metricsOf(settings).filter(({ jobs }) => jobs === point.result.job.kind);
  const samples = point.row ? samplesOf(point.row, metrics) : [];
  return {
    ...point,
    metrics,
    samples,
    figures: meanFigures(samples, metrics),
    deltas: new Map(),
    unchecked: [],
    level: 'fine',
  };
}

function withBaseline(points: ComparedSeries['points'], isHistory: boolean, { history }: Settings): ComparedSeries {
  const [{ metrics }] = points;
  const timeline = isHistory
    ? timelineOf(
        points.map(({ rows }) => rows),
        metrics,
      )
    : undefined;
  for (const [index, point] of points.entries())
    point.baseline = timeline
      ? sinceLastStep(timeline, index, point.rows, metrics, history.runs)
      : baselinePointOf(point.rows, metrics);
  return { points, timeline };
}

/** Each figure that has a change. The noise is pooled over the series' points, on both sides. */
function figuresToJudge({
  points,
}: ComparedSeries): (Evidence & { point: ComparedPoint; metric: Metric; change: number })[] {
  return points[0].metrics.flatMap((metric) => {
    const values = points.map((point) => {
      const { samples, baseline } = point;
      const [now = [], before = [], ...earlier] = [samples, baseline?.samples ?? [], ...(baseline?.earlier ?? [])].map(
        (group) => scaledValues(metric, group),
      );
      return { point, now, before, earlier };
    });
    const scatter = scatterOf(values.flatMap(({ now, before, earlier }) => [now, before, ...earlier]));
    return values.flatMap(({ point, now, before }) => {
      const change = changeOf(metric, point.figures[metric.id], point.baseline?.figures[metric.id]);
      return change === undefined ? [] : { point, metric, change, now, before, scatter };
    });
  });
}

function isUnchecked(point: ComparedPoint, metric: Metric): boolean {
  const { row, result, samples, baseline, unmatched, deltas } = point;
  if (!row || limitOf(metric, 'fail', result.job) === Infinity) return false;
  if (!baseline) return unmatched === 'ambiguous';
  const isInBaseline = baseline.figures[metric.id] !== undefined;
  if (samples.some((sample) => sample[metric.id] === undefined)) return isInBaseline || !metric.mayBeAbsent?.(row);
  // A baseline may be older than the choice to watch a metric.
  return !deltas.has(metric) && (isInBaseline || (metric.role === 'standard' && !metric.mayBeAbsent?.(row)));
}

/** Every planned point beside its baseline, in the plan's order and by series. */
export function comparePoints(
  jobs: JobResult[],
  baseline: Baseline | undefined,
  settings: Settings,
): { points: ComparedPoint[]; series: ComparedSeries[] } {
  const points = matchPoints(jobs, baseline, settings).map((point) => withFigures(point, settings));
  const groups = groupBy(points, ({ result: { job }, task }) =>
    JSON.stringify([job.config, job.kind, seriesName(job), task]),
  );
  const series = [...groups.values()].map((group) => withBaseline(group, baseline?.isHistory ?? false, settings));
  const figures = series.flatMap(figuresToJudge);
  const comparisons = figures.filter(hasNoise).length;
  const unlikelyGain = settings.baseline['unlikely-gain-percent'];
  for (const evidence of figures) {
    const { point, metric, change } = evidence;
    const measured = { change, interval: intervalOf(metric, evidence, comparisons) };
    point.deltas.set(
      metric,
      deltaOf(metric, measured, { job: point.result.job, degrees: evidence.scatter.degrees, unlikelyGain }),
    );
  }
  for (const point of points) {
    point.unchecked = point.metrics.filter((metric) => isUnchecked(point, metric));
    const levels = [...point.deltas.values()].map(({ level }) => level);
    point.level = point.unchecked.length > 0 ? 'fail' : worstLevel((level) => levels.includes(level));
  }
  return { points, series };
}
