import { greatest } from 'd3-array';
import type { Language } from '../../core/diagnostic.ts';
import { code, codeBlock, paragraphs } from '../../core/markdown.ts';
import { shortened } from '../../core/wording.ts';
import { seriesName, type ComparedPoint } from '../baseline/compare.ts';
import { BUILT_IN } from '../baseline/metrics.ts';
import type { Series } from '../baseline/series.ts';
import { inBoth, type ResultWords } from './messages.ts';

const MOST_POINTS = 16;

const STYLE = {
  xyChart: { width: 640, height: 280 },
  themeVariables: { xyChart: { plotColorPalette: '#9aa4b2, #1f6feb' } },
};

/** The worst marked series, else the longest. */
function chosenSeries(all: Series[]): ComparedPoint[] {
  const candidates = all
    .map(({ level, points }) => {
      const compared = points.filter(({ figures, baseline }) => figures.total !== undefined && baseline?.figures.total);
      return { level, points: [...new Map(compared.map((point) => [point.conc, point])).values()] };
    })
    .filter(({ points }) => points.length > 1);
  const chosen =
    candidates.find(({ level }) => level !== 'fine') ?? greatest(candidates, ({ points }) => points.length);
  return (chosen?.points ?? []).sort((a, b) => a.conc - b.conc).slice(-MOST_POINTS);
}

/** Total throughput by concurrency. Mermaid's charts have no legend, hence bars and a line. Names stay outside it. */
export function mermaidChart(all: Series[]): string | undefined {
  const series = chosenSeries(all);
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
  const legend = (words: ResultWords, language: Language): string =>
    BUILT_IN.total.name[language] + words.aside(words.chartBars + words.comma + words.chartLine);
  const name = code(shortened(`${first.result.job.config} ${seriesName(first.result.job)}`, 200));
  return paragraphs(`${name} ${inBoth(legend, ' · ')}`, codeBlock(lines.join('\n'), 'mermaid'));
}
