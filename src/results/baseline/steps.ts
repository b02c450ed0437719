// Finds the runs at which figures moved to another level.
import { mean, pairs } from 'd3-array';
import { limitOf, type Figures, type Metric } from './metrics.ts';
import { asChange, criticalValue, FEWEST_DEGREES, scaled } from './noise.ts';

/** The chance that noise alone is taken for a step in one metric. */
const RISK = 0.01;
/** Where nothing is known of the noise, it is taken to be this share of the threshold. */
const ASSUMED_NOISE = 0.4;

/** Runs in a row that are at one level. */
interface Stretch {
  start: number;
  count: number;
  level: number;
}

export interface Step {
  /** The first run at the new level. */
  index: number;
  change: number;
}

/** What joining two stretches adds to the squared distances from their levels. */
const costOf = (a: Stretch, b: Stretch): number => (b.level - a.level) ** 2 / (1 / a.count + 1 / b.count);

/** Of the neighbours that are `doubtful`, joins the closest. Returns what that costs, or undefined if there are none. */
function joinClosest(
  stretches: Stretch[],
  isDoubtful: (cost: number, difference: number) => boolean,
): number | undefined {
  let lowest = Infinity;
  let position = 0;
  stretches.forEach((b, index) => {
    const a = index > 0 ? stretches[index - 1] : undefined;
    const cost = a ? costOf(a, b) : Infinity;
    if (!a || cost >= lowest || !isDoubtful(cost, b.level - a.level)) return;
    lowest = cost;
    position = index;
  });
  const [a, b] = stretches.slice(position - 1, position + 1);
  if (position === 0 || !a || !b) return undefined;
  a.level = (a.level * a.count + b.level * b.count) / (a.count + b.count);
  a.count += b.count;
  stretches.splice(position, 1);
  return lowest;
}

/**
 * Each run starts as a stretch of its own. The closest neighbours are joined, until all that are left differ by more
 * than the metric's warning threshold and than the noise within the stretches.
 */
export function stepsIn(levels: (number | undefined)[], metric: Metric): Step[] {
  const threshold = limitOf(metric, 'warn');
  const known = levels.filter((level) => level !== undefined);
  if (known.length < 2 || asChange(metric, Math.max(...known) - Math.min(...known)) <= threshold) return [];
  const stretches = levels
    .map((level, start) => ({ start, count: 1, level }))
    .filter((one): one is Stretch => one.level !== undefined);
  let squares = 0;
  for (let degrees = 0; ; degrees++) {
    const assumed = Math.max(0, FEWEST_DEGREES - degrees);
    const variance = (squares + assumed * ((ASSUMED_NOISE * threshold) / 100) ** 2) / (degrees + assumed);
    const noise = variance * criticalValue(RISK / known.length, degrees) ** 2;
    const added = joinClosest(
      stretches,
      (cost, difference) => cost <= noise || Math.abs(asChange(metric, difference)) <= threshold,
    );
    if (added === undefined)
      return pairs(stretches, (a, b) => ({ index: b.start, change: asChange(metric, b.level - a.level) }));
    squares += added;
  }
}

/**
 * The level of a series in each run: the mean of its points, on the scale of `scaled`. A point that joins later counts
 * from the level that the others have then, so adding or dropping a point makes no step.
 */
export function levelsOf<Point>(runs: Map<Point, Figures>[], metric: Metric): (number | undefined)[] {
  const offsets = new Map<Point, number>();
  let last: number | undefined;
  return runs.map((run) => {
    const values: number[] = [];
    const joining: [Point, number][] = [];
    run.forEach((figures, point) => {
      const value = scaled(metric, figures[metric.id]);
      if (value === undefined) return;
      const offset = offsets.get(point);
      if (offset === undefined) joining.push([point, value]);
      else values.push(value - offset);
    });
    const level = offsets.size === 0 ? mean(joining, ([, value]) => value) : mean(values);
    last = level ?? last;
    for (const [point, value] of joining) offsets.set(point, value - (last ?? 0));
    return level;
  });
}
