import { groupBy } from '../../core/collections.ts';
import { code, codeBlock, paragraphs } from '../../core/markdown.ts';
import { shortened } from '../../core/wording.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import { seriesName } from './cells.ts';
import { inBoth, type ResultWords } from './messages.ts';

const MOST_POINTS = 16;

const STYLE = {
  xyChart: { width: 640, height: 280 },
  themeVariables: { xyChart: { plotColorPalette: '#9aa4b2, #1f6feb' } },
};

const worst = (series: ComparedPoint[]): number => Math.min(...series.map(({ deltas }) => deltas.total?.change ?? 0));

/** The series that matters most: one with a marked point, else the longest. */
function chosenSeries(points: ComparedPoint[]): ComparedPoint[] {
  const compared = points.filter(({ deltas }) => deltas.total);
  const all = [...groupBy(compared, (point) => `${point.result.job.config} ${seriesName(point)}`).values()];
  const priority = (series: ComparedPoint[]): number =>
    series.some(({ level }) => level !== 'fine') ? worst(series) : Infinity;
  const [chosen = []] = all
    .map((series) => [...new Map(series.map((point) => [point.conc, point])).values()])
    .filter((series) => series.length > 1)
    .sort((a, b) => priority(a) - priority(b) || b.length - a.length);
  return chosen.sort((a, b) => a.conc - b.conc).slice(-MOST_POINTS);
}

/** Total throughput by concurrency. Mermaid's charts have no legend, hence bars and a line. Names stay outside it. */
export function mermaidChart(points: ComparedPoint[]): string | undefined {
  const series = chosenSeries(points);
  const [first] = series;
  if (!first) return undefined;
  const before = series.map(({ baseline }) => baseline?.figures.total ?? 0);
  const after = series.map(({ figures }) => figures.total ?? 0);
  const numbers = (values: number[]): string => values.map((value) => Number(value.toFixed(3))).join(', ');
  const lines = [
    `%%{init: ${JSON.stringify(STYLE)}}%%`,
    'xychart-beta',
    `  x-axis "${inBoth((words) => words.column.conc)}" [${series.map(({ conc }) => `"${conc}"`).join(', ')}]`,
    `  y-axis "tok/s/GPU" 0 --> ${numbers([Math.max(...before, ...after) * 1.1])}`,
    `  bar [${numbers(before)}]`,
    `  line [${numbers(after)}]`,
  ];
  const legend = (words: ResultWords): string =>
    words.column.total + words.aside(words.chartBars + words.comma + words.chartLine);
  const name = code(shortened(`${first.result.job.config} ${seriesName(first)}`, 200));
  return paragraphs(`${name} ${inBoth(legend, ' · ')}`, codeBlock(lines.join('\n'), 'mermaid'));
}
