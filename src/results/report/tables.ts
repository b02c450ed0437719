import { code, markdownMessage, paragraphs, table } from '../../core/markdown.ts';
import { shortened } from '../../core/wording.ts';
import { PATCHED } from '../../plan/patched.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import {
  alignmentOf,
  cellText,
  columnsOf,
  gapOf,
  heading,
  isEval,
  seriesName,
  tablesOf,
  type Column,
  type PointGroup,
  type View,
} from './cells.ts';
import { inBoth, RESULT_WORDS } from './messages.ts';

const MEASURED: View = { cell: cellText, gap: gapOf };

function cell(point: ComparedPoint, column: Column, view: View): string {
  if (column === 'series') return code(seriesName(point));
  if (column === 'conc') return String(point.conc);
  if (column === 'task') return point.task === undefined ? '' : code(shortened(point.task, 80));
  if (column !== 'note') return view.cell(point, column);
  const gap = view.gap(point);
  return gap ? inBoth((words) => words.gap[gap]) : '';
}

function pointTable(points: PointGroup, view: View): string {
  const [first] = points;
  const columns = columnsOf(points, view.gap);
  const { config, patches } = first.result.job;
  const marks = [isEval(first) && inBoth((words) => words.evals), patches?.length && `**${PATCHED.en} ${PATCHED.zh}**`];
  const own = view.title?.(first);
  const title = [code(config), own && markdownMessage(`${own.en} · ${own.zh}`), ...marks].filter(Boolean).join(' ');
  const head = columns.map(
    (column) => `${heading(RESULT_WORDS.en.column[column], column)}<br>${RESULT_WORDS.zh.column[column]}`,
  );
  const rows = points.map((point) => columns.map((column) => cell(point, column, view)));
  return paragraphs(title, table([head, ...rows], alignmentOf(columns)));
}

/** Rows with a higher rank are dropped first. Points of failed jobs have no figures, and the prose counts them. */
function rank({ level, problem, row }: ComparedPoint): number {
  if (level === 'fail' || (row && problem)) return 0;
  if (level === 'warn') return 1;
  return row ? 2 : 3;
}

/** A table for each config, headed in both languages, with at most `most` rows in all. */
function pointTables(points: ComparedPoint[], most: number, view: View): string {
  const kept = new Set(points.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  const tables = tablesOf(points.filter((point) => kept.has(point))).map((group) => pointTable(group, view));
  const left = points.length - kept.size;
  return paragraphs(...tables, left > 0 && `… ${inBoth((words) => words.omitted(left), ' · ')}`);
}

/** The tables with as many rows as fit. Empty if not even the line about the omitted rows fits. */
export function fittedTables(points: ComparedPoint[], budget: number, view = MEASURED): string {
  const whole = pointTables(points, points.length, view);
  if (whole.length <= budget) return whole;
  let fitting = '';
  let [fewest, most] = [0, points.length - 1];
  while (fewest <= most) {
    const rows = Math.floor((fewest + most) / 2);
    const text = pointTables(points, rows, view);
    if (text.length <= budget) [fitting, fewest] = [text, rows + 1];
    else most = rows - 1;
  }
  return fitting;
}
