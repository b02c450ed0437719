// Judges one figure against its baseline: its thresholds and its noise.
import { mean } from 'd3-array';
import type { Job } from '../../plan/plan.schema.ts';
import { limitOf, type Metric } from './metrics.ts';
import { asChange, criticalValue, FEWEST_DEGREES, type Scatter } from './noise.ts';

/** The chance that noise alone puts any figure of a sweep outside its interval. */
const SWEEP_RISK = 0.05;

export type Level = 'fine' | 'warn' | 'fail';
export type Reading = 'regressed' | 'improved' | 'within-noise' | 'not-enough-data';

export interface Delta {
  /** Percent of the baseline; for a score, percentage points. */
  change: number;
  level: Level;
  reading: Reading;
  /** The confidence interval of the change. Absent where the noise is unknown. */
  interval?: [low: number, high: number];
  /** It is marked for a gain. */
  unlikely?: true;
}

/** Rounded as it is shown, so that a cell that shows -5.0% never exceeds 5. */
const toOneDecimal = (change: number): number => Number(change.toFixed(1)) + 0;

/** In percent, or for a score in percentage points. */
export function changeOf(metric: Metric, now: number | undefined, before: number | undefined): number | undefined {
  if (now === undefined || before === undefined) return undefined;
  if (metric.isShare || now === before) return toOneDecimal((now - before) * 100);
  return before === 0 ? undefined : toOneDecimal(((now - before) / Math.abs(before)) * 100);
}

/** The geometric mean of changes in percent, or the plain mean of a score's. */
export function meanChange(metric: Metric, changes: number[]): number | undefined {
  const isPlain = metric.isShare || changes.some((change) => change <= -100);
  const centre = mean(changes, (change) => (isPlain ? change : Math.log1p(change / 100)));
  return centre === undefined ? undefined : toOneDecimal(isPlain ? centre : Math.expm1(centre) * 100);
}

/** One figure's samples on the scale of `scaled`, and the scatter of its whole series. */
export interface Evidence {
  now: number[];
  before: number[];
  scatter: Scatter;
}

export const hasNoise = ({ now, before, scatter }: Evidence): boolean =>
  scatter.degrees > 0 && now.length > 0 && before.length > 0;

/** Student's t, with the sweep's risk divided among its `comparisons` (Bonferroni). */
export function intervalOf(metric: Metric, evidence: Evidence, comparisons: number): Delta['interval'] {
  if (!hasNoise(evidence)) return undefined;
  const { now, before, scatter } = evidence;
  const error = Math.sqrt((scatter.squares / scatter.degrees) * (1 / now.length + 1 / before.length));
  const margin = error * criticalValue(SWEEP_RISK / comparisons, scatter.degrees);
  const difference = (mean(now) ?? 0) - (mean(before) ?? 0);
  return [toOneDecimal(asChange(metric, difference - margin)), toOneDecimal(asChange(metric, difference + margin))];
}

function readingOf({ worse }: Metric, change: number, interval: Delta['interval'], degrees: number): Reading {
  if (interval && (interval[0] > 0 || interval[1] < 0)) return change * worse > 0 ? 'regressed' : 'improved';
  return interval && degrees >= FEWEST_DEGREES ? 'within-noise' : 'not-enough-data';
}

export const worstLevel = (isReached: (level: 'fail' | 'warn') => boolean): Level =>
  (['fail', 'warn'] as const).find(isReached) ?? 'fine';

/** The level by the thresholds alone. */
export const thresholdLevel = (metric: Metric, change: number, job: Job): Level =>
  worstLevel((level) => change * metric.worse > limitOf(metric, level, job));

/** Where the noise is unknown, the thresholds decide alone. */
export function deltaOf(
  metric: Metric,
  { change, interval }: Pick<Delta, 'change' | 'interval'>,
  { job, degrees, unlikelyGain }: { job: Job; degrees: number; unlikelyGain: number },
): Delta {
  const reading = readingOf(metric, change, interval, degrees);
  const mayBeMarked = !interval || reading === 'regressed' || reading === 'improved';
  // A team's own figure, such as a count of errors, may well fall to nothing.
  if (mayBeMarked && metric.role === 'standard' && -change * metric.worse > unlikelyGain)
    return { change, level: 'warn', reading, interval, unlikely: true };
  return { change, level: mayBeMarked ? thresholdLevel(metric, change, job) : 'fine', reading, interval };
}
