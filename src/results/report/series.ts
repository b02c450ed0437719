// The table of series, for Markdown and the terminal.
import { shortened } from '../../core/wording.ts';
import type { Level } from '../baseline/deltas.ts';
import { BUILT_IN } from '../baseline/metrics.ts';
import type { Series } from '../baseline/series.ts';
import { changeText, isEval, rounded, shownMetrics, type CellStyle, type Column } from './cells.ts';

export const fullName = ({ config, name }: Series): string => shortened(`${config} ${name}`, 200);

/** Such as `1,200 c32 (+10.0%)`. */
export function targetText({ withinTarget }: Series, style: CellStyle): string {
  if (!withinTarget) return '';
  const { now, before, change } = withinTarget;
  if (now)
    return `${rounded(now.total)} c${now.conc}${change === undefined ? '' : ` (${changeText(BUILT_IN.total, change)})`}`;
  return style.words((words) => words.noneWithin(before && rounded(before.total)));
}

/** The series that have more to say than their points do, the worst first. */
export const summarisedSeries = (all: Series[]): Series[] =>
  all.filter(
    ({ points, changes, withinTarget }) =>
      !isEval(points[0]) && (withinTarget ?? (points.length > 1 && changes.size > 0)),
  );

export function seriesTable(
  all: Series[],
  marks: Record<Level, string>,
  style: CellStyle,
): { columns: Column[]; rows: string[][] } {
  const [first, ...others] = all.flatMap(({ points }) => points);
  const metrics = (first ? shownMetrics([first, ...others]) : []).filter((metric) =>
    all.some(({ changes }) => changes.has(metric)),
  );
  const hasTarget = all.some(({ withinTarget }) => withinTarget);
  const rows = all.map((series) => [
    marks[series.level],
    style.code(fullName(series)),
    String(series.points.length),
    ...metrics.map((metric) => changeText(metric, series.changes.get(metric))),
    ...(hasTarget ? [targetText(series, style)] : []),
  ]);
  const changes = metrics.map((metric) => ({ ...metric, unit: undefined }));
  return { columns: ['mark', 'name', 'points', ...changes, ...(hasTarget ? (['target'] as const) : [])], rows };
}
