import { groupBy } from '../../core/collections.ts';
import type { Bilingual, Language } from '../../core/diagnostic.ts';
import { formatNumber, shortened } from '../../core/wording.ts';
import { seriesName, type ComparedPoint } from '../baseline/compare.ts';
import type { Delta, Level, Reading } from '../baseline/deltas.ts';
import type { Metric } from '../baseline/metrics.ts';
import { RESULT_WORDS, type ResultWords } from './messages.ts';

const NOT_AVAILABLE = 'N/A';
export const MARKS: Record<Level, string> = { fine: '', warn: '⚠️', fail: '❌' };
const READINGS: Record<Reading, string> = {
  improved: '▲',
  regressed: '▼',
  'within-noise': '≈',
  'not-enough-data': '?',
};

export const isEval = ({ result }: ComparedPoint): boolean => result.job.kind === 'eval';

/** The points of one table. */
export type PointGroup = [ComparedPoint, ...ComparedPoint[]];

/** Points that belong in one table: a config's benchmarks, or its evals. */
export const tablesOf = (points: ComparedPoint[]): PointGroup[] => [
  ...groupBy(points, (point) => `${isEval(point)} ${point.result.job.config}`).values(),
];

/** Three significant digits below 100, and whole numbers from there. */
export function rounded(value: number): string {
  return Math.abs(value) >= 100 ? formatNumber(Math.round(value)) : String(Number(value.toPrecision(3)));
}

export function figureText({ isShare, factor = 1 }: Metric, value: number | undefined): string {
  if (value === undefined) return NOT_AVAILABLE;
  return isShare ? `${formatNumber(value * 100)}%` : rounded(value * factor);
}

const signed = (change: number): string => `${change < 0 ? '' : '+'}${change.toFixed(1)}`;

export const changeText = ({ isShare }: Metric, change: number | undefined): string =>
  change === undefined ? NOT_AVAILABLE : signed(change) + (isShare ? ' pp' : '%');

/** Undefined where nothing was to be compared. */
export function deltaText(point: ComparedPoint, metric: Metric): string | undefined {
  if (point.figures[metric.id] === undefined || !(point.baseline ?? point.unmatched)) return undefined;
  return changeText(metric, point.deltas.get(metric)?.change);
}

export const intervalText = ({ interval }: Delta): string | undefined =>
  interval && `[${interval.map(signed).join(', ')}]`;

/** The interval and the sign of the reading. Undefined where the noise is unknown. */
export const noiseText = (delta: Delta | undefined): string | undefined =>
  delta?.interval && `${intervalText(delta)} ${READINGS[delta.reading]}`;

export const levelOf = (point: ComparedPoint, metric: Metric): Level =>
  point.unchecked.includes(metric) ? 'fail' : (point.deltas.get(metric)?.level ?? 'fine');

/** `110 (+10.0%)`, `110 (+10.0%) [+7.1, +13.0] ▲`, `97% (+0.5 pp)`, `110 (N/A)` or `N/A`. */
export function cellText(point: ComparedPoint, metric: Metric, marks = MARKS): string {
  const delta = deltaText(point, metric);
  const figure = figureText(metric, point.figures[metric.id]);
  return [figure, delta && `(${delta})`, noiseText(point.deltas.get(metric)), marks[levelOf(point, metric)]]
    .filter(Boolean)
    .join(' ');
}

export type Column = keyof ResultWords['column'] | Metric;

export const columnName = (column: Column, language: Language): string =>
  typeof column === 'string' ? RESULT_WORDS[language].column[column] : column.name[language];

/** A column's name with its unit. */
export const heading = (column: Column, language: Language): string =>
  columnName(column, language) + (typeof column !== 'string' && column.unit ? ` (${column.unit})` : '');

const isTextColumn = (column: Column): boolean => typeof column === 'string' && !['conc', 'points'].includes(column);
export const alignmentOf = (names: Column[]): string => names.map((name) => (isTextColumn(name) ? 'l' : 'r')).join('');

/** The metrics that get a column for these points, which are of one kind. */
export function shownMetrics(points: PointGroup): Metric[] {
  const isShown = (metric: Metric, point: ComparedPoint): boolean =>
    levelOf(point, metric) !== 'fine' || (metric.role === 'own' && point.figures[metric.id] !== undefined);
  return points[0].metrics.filter(
    (metric) => metric.role === 'standard' || points.some((point) => isShown(metric, point)),
  );
}

/** The column of notes is there only when a point has one. */
export function columnsOf(points: PointGroup, gap: (point: ComparedPoint) => Gap | undefined): Column[] {
  const task: Column[] = isEval(points[0]) ? ['task'] : [];
  const note: Column[] = points.some((point) => gap(point) ?? point.result.job.carriedFrom) ? ['note'] : [];
  return ['series', 'conc', ...task, ...shownMetrics(points), ...note];
}

export type Gap = keyof ResultWords['gap'];

/** Why a point's row says N/A, or what else is wrong with it. */
export function gapOf(point: ComparedPoint): Gap | undefined {
  const { problem, result, samples, baseline, deltas, unchecked } = point;
  const isExplained = problem?.kind === 'missing' && !result.faults.includes(problem.text);
  if (isExplained && result.verdict !== 'passed') return result.verdict;
  if (problem) return problem.kind;
  if (point.unmatched) return point.unmatched;
  const needed = unchecked.length > 0 ? unchecked : point.metrics.filter(({ role }) => role === 'standard');
  if (needed.some(({ id }) => samples.some((sample) => sample[id] === undefined))) return 'unmeasured';
  if (baseline && needed.some((metric) => !deltas.has(metric))) return 'uncompared';
  return [...deltas.values()].some(({ unlikely }) => unlikely) ? 'unlikely' : undefined;
}

/** What a table shows of a point. */
export interface View {
  cell(point: ComparedPoint, metric: Metric): string;
  gap: (point: ComparedPoint) => Gap | undefined;
  /** What follows the config's name above a table. Backticks mark code. */
  title?(first: ComparedPoint): Bilingual;
}

/** How a format writes the cells that are not figures. */
export interface CellStyle {
  code(text: string): string;
  words(pick: (words: ResultWords) => string): string;
}

export function cellOf(point: ComparedPoint, column: Column, view: View, style: CellStyle): string {
  if (typeof column !== 'string') return view.cell(point, column);
  if (column === 'series') return style.code(seriesName(point.result.job));
  if (column === 'task') return point.task === undefined ? '' : style.code(shortened(point.task, 80));
  if (column === 'conc') return String(point.conc);
  return noteOf(point, view, style);
}

export function noteOf(point: ComparedPoint, view: View, style: Pick<CellStyle, 'words'>): string {
  const gap = view.gap(point);
  const { carriedFrom } = point.result.job;
  const notes = [gap && style.words((words) => words.gap[gap]), carriedFrom && style.words((words) => words.carried)];
  return notes.filter(Boolean).join('; ');
}
