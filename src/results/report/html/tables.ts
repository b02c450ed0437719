// A series is a group of rows under its name, and a note is a row of its own, so that the figures fit a phone.
import type { ComparedPoint } from '../../baseline/compare.ts';
import type { Metric } from '../../baseline/metrics.ts';
import type { Series } from '../../baseline/series.ts';
import type { Pairings } from '../../side-by-side.ts';
import {
  changeText,
  columnName,
  deltaText,
  figureText,
  gapOf,
  levelOf,
  MARKS,
  noiseText,
  noteOf,
  shownMetrics,
  type View,
} from '../cells.ts';
import { inBoth } from '../messages.ts';
import { pairedPoints, referenceView } from '../references.ts';
import { targetText } from '../series.ts';
import { seriesKey } from './chart.ts';
import { escaped, HTML, translated } from './markup.ts';
import { trendChart } from './trend.ts';

function figureCell(point: ComparedPoint, metric: Metric): string {
  const [delta, noise, level] = [deltaText(point, metric), noiseText(point.deltas.get(metric)), levelOf(point, metric)];
  const before =
    point.baseline &&
    ` title="${inBoth((words) => words.baseline)}: ${figureText(metric, point.baseline.figures[metric.id])}"`;
  const change = [delta && `(${delta})`, MARKS[level]].filter(Boolean).join(' ');
  const details = [change && ` <small>${change}</small>`, noise && `<small class="noise">${noise}</small>`];
  return `<td class="${level}"${before ?? ''}>${figureText(metric, point.figures[metric.id])}${details.join('')}</td>`;
}

/** Its cells are HTML elements. */
const MEASURED: View = { cell: figureCell, gap: gapOf };

function pointRows(points: ComparedPoint[], metrics: Metric[], view: View): string {
  const rows = points.map((point) => {
    const text = noteOf(point, view, { words: translated });
    const note = text && `<tr class="note"><td colspan="${metrics.length + 1}">${text}</td></tr>`;
    return `<tr><td>${point.conc}</td>${metrics.map((metric) => view.cell(point, metric)).join('')}</tr>${note}`;
  });
  return rows.join('\n');
}

/** `group` gives what follows a series' name, and its rows. */
function table(
  all: [Series, ...Series[]],
  group: (series: Series, index: number, metrics: Metric[]) => [title: string, rows: string],
): string {
  const metrics = shownMetrics([all[0].points[0], ...all.flatMap(({ points }) => points)]);
  const head = (['conc', ...metrics] as const).map((column) => {
    const unit = column === 'conc' ? undefined : column.unit;
    return `<th>${translated((_, language) => escaped(columnName(column, language)))}${unit ? `<small>${escaped(unit)}</small>` : ''}</th>`;
  });
  const bodies = all.map((series, index) => {
    const [title, rows] = group(series, index, metrics);
    return (
      rows &&
      `<tbody><tr><th scope="rowgroup" colspan="${head.length}">${seriesKey(series, index)}${title}</th></tr>\n${rows}</tbody>`
    );
  });
  return `<div class="scroll"><table><thead><tr>${head.join('')}</tr></thead>${bodies.join('\n')}</table></div>`;
}

function meanRow({ points, changes }: Series, metrics: Metric[]): string {
  if (points.length < 2 || changes.size === 0) return '';
  const cells = metrics.map((metric) => `<td>${changeText(metric, changes.get(metric))}</td>`);
  return `<tr class="mean"><td>${translated((words) => words.mean)}</td>${cells.join('')}</tr>`;
}

export const measuredTable = (all: [Series, ...Series[]]): string =>
  table(all, (series, index, metrics) => {
    const best = targetText(series, { code: HTML.code, words: (pick) => translated(pick) });
    const target = best && HTML.paragraph(translated((words) => words.column.target + words.colon) + best);
    return [target + trendChart(series, index), pointRows(series.points, metrics, MEASURED) + meanRow(series, metrics)];
  });

export function referenceTable(all: [Series, ...Series[]], pairings: Pairings): string {
  if (!all[0].points[0].result.job.reference) return '';
  const paired = new Set(pairedPoints(pairings));
  const first = all.flatMap(({ points }) => points).find((point) => paired.has(point));
  const view = referenceView(pairings);
  const title = first && view.title?.(first);
  if (!title) return '';
  const cells: View = { ...view, cell: (point, metric) => `<td>${view.cell(point, metric)}</td>` };
  const rowsOf = ({ points }: Series, metrics: Metric[]): string =>
    pointRows(
      points.filter((point) => paired.has(point)),
      metrics,
      cells,
    );
  return (
    HTML.paragraph(translated((_, language) => HTML.message(title[language]))) +
    table(all, (series, _, metrics) => ['', rowsOf(series, metrics)])
  );
}
