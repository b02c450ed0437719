// Chooses the runs of a baseline that a series is compared with.
import { groupBy } from '../../core/collections.ts';
import type { BaselineRow, Origin } from './baseline.ts';
import type { Figures, Metric } from './metrics.ts';
import { meanFigures, scaled } from './noise.ts';
import { levelsOf, stepsIn } from './steps.ts';

/** What a baseline says of one point. Its origin is that of its first row. */
export interface BaselinePoint extends Origin {
  /** The means of `samples`. */
  figures: Figures;
  samples: Figures[];
  runs: number;
  /** The samples from before a step, in a group for each level. They tell only the noise. */
  earlier: Figures[][];
}

/** A series in each run of a history, oldest first. */
export interface Timeline {
  runs: { origin: BaselineRow; figures: Map<number, Figures> }[];
  /** The positions of the runs that start a new level. */
  steps: Set<number>;
}

export function baselinePointOf(
  rows: BaselineRow[],
  metrics: Metric[],
  earlier: BaselineRow[][] = [],
): BaselinePoint | undefined {
  const [first] = rows;
  if (!first) return undefined;
  const samplesIn = (group: BaselineRow[]): Figures[] => group.flatMap((row) => row.samples);
  const { date, image, runUrl, commit } = first;
  const samples = samplesIn(rows);
  return {
    date,
    image,
    runUrl,
    commit,
    figures: meanFigures(samples, metrics),
    samples,
    runs: rows.length,
    earlier: earlier.map(samplesIn),
  };
}

/** `rowsByPoint` has the history's rows for each point of the series. */
export function timelineOf(rowsByPoint: BaselineRow[][], metrics: Metric[]): Timeline {
  const all = rowsByPoint.flatMap((rows, point) => rows.map((row) => ({ row, point })));
  const runs = [...groupBy(all, ({ row }) => row.run).values()]
    .map((found) => ({
      origin: found[0].row,
      figures: new Map(found.map(({ row, point }) => [point, meanFigures(row.samples, metrics)])),
    }))
    .sort((a, b) => b.origin.run - a.origin.run);
  const figures = runs.map((run) => run.figures);
  return {
    runs,
    steps: new Set(metrics.flatMap((metric) => stepsIn(levelsOf(figures, metric), metric).map(({ index }) => index))),
  };
}

/** Of the newest `most` runs of a series' point, those since the last step of the series or of the point alone. */
export function sinceLastStep(
  { runs, steps }: Timeline,
  point: number,
  rows: BaselineRow[],
  metrics: Metric[],
  most: number,
): BaselinePoint | undefined {
  const own = runs.map(({ figures }) => figures.get(point));
  const starts = [...steps];
  for (const metric of metrics)
    for (const { index } of stepsIn(
      own.map((figures) => scaled(metric, figures?.[metric.id])),
      metric,
    ))
      starts.push(index);
  const levelOf = ({ run }: BaselineRow): number =>
    starts.filter((index) => (runs[index]?.origin.run ?? 0) < run).length;
  const [current = [], ...earlier] = groupBy(rows.slice(0, most), levelOf).values();
  return baselinePointOf(current, metrics, earlier);
}
