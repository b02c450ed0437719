import { groupBy } from '../../core/collections.ts';
import { formatNumber } from '../../core/wording.ts';
import { topologyName } from '../../matrix/fields.ts';
import { scenarioName } from '../../matrix/row.ts';
import type { ComparedPoint, Level } from '../baseline/compare.ts';
import { BENCHMARK_METRICS, type Metric } from '../baseline/figures.ts';
import type { ResultWords } from './messages.ts';
import type { Bilingual } from '../../core/diagnostic.ts';

const NOT_AVAILABLE = 'N/A';
export const MARKS: Record<Level, string> = { fine: '', warn: '⚠️', fail: '❌' };

export const isEval = ({ result }: ComparedPoint): boolean => result.job.kind === 'eval';
const metricsOf = (point: ComparedPoint): readonly Metric[] => (isEval(point) ? ['score'] : BENCHMARK_METRICS);

/** What tells a config's series apart within one scenario. */
export const variantOf = ({ result: { job } }: ComparedPoint): string =>
  [topologyName(job.row), job.variant].filter(Boolean).join(' ');

/** The points of a series differ only in concurrency. */
export const seriesName = (point: ComparedPoint): string => `${scenarioName(point.result.job.row)} ${variantOf(point)}`;

/** Points that belong in one table: a config's benchmarks, or its evals. */
export const tablesOf = (points: ComparedPoint[]): PointGroup[] => [
  ...groupBy(points, (point) => `${isEval(point)} ${point.result.job.config}`).values(),
];

/** Three significant digits below 100, and whole numbers from there. */
export function rounded(value: number): string {
  return value >= 100 ? formatNumber(Math.round(value)) : String(Number(value.toPrecision(3)));
}

export function figureText(metric: Metric, value: number | undefined): string {
  if (value === undefined) return NOT_AVAILABLE;
  if (metric === 'score') return `${formatNumber(value * 100)}%`;
  return rounded(metric === 'tpot' ? value * 1000 : value);
}

export const changeText = (metric: Metric, change: number | undefined): string =>
  change === undefined
    ? NOT_AVAILABLE
    : `${change < 0 ? '' : '+'}${change.toFixed(1)}${metric === 'score' ? ' pp' : '%'}`;

/** Undefined where nothing was to be compared. */
export function deltaText(point: ComparedPoint, metric: Metric): string | undefined {
  if (point.figures[metric] === undefined || !(point.baseline ?? point.unmatched)) return undefined;
  return changeText(metric, point.deltas[metric]?.change);
}

/** `110 (+10.0%)`, `97% (+0.5 pp)`, `110 (N/A)` or `N/A`. */
export function cellText(point: ComparedPoint, metric: Metric, marks = MARKS): string {
  const delta = deltaText(point, metric);
  const mark = marks[point.deltas[metric]?.level ?? 'fine'];
  return [figureText(metric, point.figures[metric]), delta && `(${delta})`, mark].filter(Boolean).join(' ');
}

export type Column = keyof ResultWords['column'];

export const UNITS: Partial<Record<Column, string>> = {
  output: 'tok/s/GPU',
  total: 'tok/s/GPU',
  ttft: 's',
  tpot: 'ms',
};

/** A column's name with its unit. */
export const heading = (name: string, column: Column): string => (UNITS[column] ? `${name} (${UNITS[column]})` : name);

export const isTextColumn = (column: Column): boolean => ['series', 'task', 'note'].includes(column);
export const alignmentOf = (names: Column[]): string => names.map((name) => (isTextColumn(name) ? 'l' : 'r')).join('');

/** The points of one table. */
export type PointGroup = [ComparedPoint, ...ComparedPoint[]];

/** The column of notes is there only when a point has one. */
export function columnsOf(points: PointGroup, gap: (point: ComparedPoint) => Gap | undefined): Column[] {
  const task: Column[] = isEval(points[0]) ? ['task'] : [];
  const note: Column[] = points.some((point) => gap(point)) ? ['note'] : [];
  return ['series', 'conc', ...task, ...metricsOf(points[0]), ...note];
}

export type Gap = keyof ResultWords['gap'];

/** Why a point's row says N/A, or what else is wrong with it. */
export function gapOf(point: ComparedPoint): Gap | undefined {
  const { problem, result, figures, baseline, deltas } = point;
  const isExplained = problem?.kind === 'missing' && !result.faults.includes(problem.text);
  if (isExplained && result.verdict !== 'passed') return result.verdict;
  if (problem) return problem.kind;
  if (point.unmatched) return point.unmatched;
  if (metricsOf(point).some((metric) => figures[metric] === undefined)) return 'unmeasured';
  return baseline && metricsOf(point).some((metric) => !deltas[metric]) ? 'uncompared' : undefined;
}

/** What a table shows of a point. */
export interface View {
  cell(point: ComparedPoint, metric: Metric): string;
  gap: (point: ComparedPoint) => Gap | undefined;
  /** What follows the config's name above a table. Backticks mark code. */
  title?(first: ComparedPoint): Bilingual;
}
