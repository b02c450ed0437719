// Finds the runs at which figures moved to another level.
import { extent, least, mean, pairs, sum } from 'd3-array';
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
  metric: Metric;
  change: number;
}

/** What joining two stretches adds to the squared distances from their levels. */
const costOf = ([a, b]: [Stretch, Stretch]): number => (b.level - a.level) ** 2 / (1 / a.count + 1 / b.count);

/**
 * Each run starts as a stretch of its own. The closest neighbours are joined, until all that are left differ by more
 * than the metric's warning threshold and than the noise within the stretches.
 */
export function stepsIn(levels: (number | undefined)[], metric: Metric, threshold = limitOf(metric, 'warn')): Step[] {
  const stretches = levels.flatMap((level, start) => (level === undefined ? [] : { start, count: 1, level }));
  const changeOf = ([a, b]: [Stretch, Stretch]): number => asChange(metric, b.level - a.level);
  const [lowest = 0, highest = 0] = extent(stretches, ({ level }) => level);
  if (asChange(metric, highest - lowest) <= threshold) return [];
  const runs = stretches.length;
  for (let squares = 0; ;) {
    const degrees = runs - stretches.length;
    const assumed = Math.max(0, FEWEST_DEGREES - degrees);
    const variance = (squares + assumed * ((ASSUMED_NOISE * threshold) / 100) ** 2) / (degrees + assumed);
    const noise = variance * criticalValue(RISK / runs, degrees) ** 2;
    const doubtful = pairs(stretches).filter((pair) => costOf(pair) <= noise || Math.abs(changeOf(pair)) <= threshold);
    const closest = least(doubtful, costOf);
    if (!closest) return pairs(stretches).map((pair) => ({ index: pair[1].start, metric, change: changeOf(pair) }));
    const [a, b] = closest;
    const count = a.count + b.count;
    squares += costOf(closest);
    stretches.splice(stretches.indexOf(a), 2, {
      start: a.start,
      count,
      level: sum(closest, (part) => part.count * part.level) / count,
    });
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
    const values = new Map<Point, number>();
    for (const [point, figures] of run) {
      const value = scaled(metric, figures[metric.id]);
      if (value !== undefined) values.set(point, value);
    }
    const known = mean(values, ([point, value]) => value - (offsets.get(point) ?? NaN));
    const level = offsets.size === 0 ? mean(values.values()) : known;
    last = level ?? last;
    for (const [point, value] of values) if (!offsets.has(point)) offsets.set(point, value - (last ?? 0));
    return level;
  });
}
