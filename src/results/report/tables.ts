import { code, escapeMarkdown, markdownMessage, paragraphs, table } from '../../core/markdown.ts';
import { PATCHED } from '../../plan/patched.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import type { Series } from '../baseline/series.ts';
import {
  alignmentOf,
  cellOf,
  cellText,
  columnName,
  columnsOf,
  gapOf,
  heading,
  isEval,
  MARKS,
  tablesOf,
  type CellStyle,
  type Column,
  type PointGroup,
  type View,
} from './cells.ts';
import { inBoth } from './messages.ts';
import { seriesTable, summarisedSeries } from './series.ts';

const MEASURED: View = { cell: cellText, gap: gapOf };

const STYLE: CellStyle = { code, words: inBoth };

function headed(columns: Column[], rows: string[][]): string {
  const head = columns.map((column) => {
    const [en, zh] = [heading(column, 'en'), columnName(column, 'zh')];
    return (en.startsWith(zh) ? [en] : [en, zh]).map(escapeMarkdown).join('<br>');
  });
  return table([head, ...rows], alignmentOf(columns));
}

function pointTable(points: PointGroup, view: View): string {
  const [first] = points;
  const columns = columnsOf(points, view.gap);
  const { config, patches } = first.result.job;
  const marks = [isEval(first) && inBoth((words) => words.evals), patches?.length && `**${PATCHED.en} ${PATCHED.zh}**`];
  const own = view.title?.(first);
  const title = [code(config), own && markdownMessage(`${own.en} · ${own.zh}`), ...marks].filter(Boolean).join(' ');
  const rows = points.map((point) => columns.map((column) => cellOf(point, column, view, STYLE)));
  return paragraphs(title, headed(columns, rows));
}

/** Rows with a higher rank are dropped first. Points of failed jobs have no figures, and the prose counts them. */
function rank({ level, problem, row }: ComparedPoint): number {
  if (level === 'fail' || (row && problem)) return 0;
  if (level === 'warn') return 1;
  return row ? 2 : 3;
}

const omitted = (count: number): string | false => count > 0 && `… ${inBoth((words) => words.omitted(count), ' · ')}`;

/** A table for each config, headed in both languages, with at most `most` rows in all. */
function pointTables(points: ComparedPoint[], most: number, view: View): string {
  const kept = new Set(points.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  const tables = tablesOf(points.filter((point) => kept.has(point))).map((group) => pointTable(group, view));
  return paragraphs(...tables, omitted(points.length - kept.size));
}

/** What `write` gives for as many of `count` rows as fit. Empty if not even the line about the omitted rows fits. */
function fitted(count: number, budget: number, write: (rows: number) => string): string {
  const whole = write(count);
  if (whole.length <= budget) return whole;
  let fitting = '';
  let [fewest, most] = [0, count - 1];
  while (fewest <= most) {
    const rows = Math.floor((fewest + most) / 2);
    const text = write(rows);
    if (text.length <= budget) [fitting, fewest] = [text, rows + 1];
    else most = rows - 1;
  }
  return fitting;
}

export const fittedTables = (points: ComparedPoint[], budget: number, view = MEASURED): string =>
  fitted(points.length, budget, (rows) => pointTables(points, rows, view));

export function fittedSeries(all: Series[], budget: number): string {
  const series = summarisedSeries(all);
  const { columns, rows } = seriesTable(series, MARKS, STYLE);
  const title = inBoth((words) => words.seriesMeans, ' · ');
  return fitted(series.length, budget, (count) =>
    count === 0 ? '' : paragraphs(title, headed(columns, rows.slice(0, count)), omitted(series.length - count)),
  );
}
