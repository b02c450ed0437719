import { paragraphs } from '../../core/markdown.ts';
import { columns } from '../../core/terminal.ts';
import { formatNumber, pluralize } from '../../core/wording.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import type { SweepResult } from '../sweep.ts';
import {
  alignmentOf,
  cellOf,
  cellText,
  columnsOf,
  gapOf,
  heading,
  tablesOf,
  type CellStyle,
  type Column,
  type View,
} from './cells.ts';
import { RESULT_WORDS } from './messages.ts';
import { comparison, proseStyle, sideBySide, verdictLine, worstPoints, type Markup } from './prose.ts';
import { pairedPoints, referenceView } from './references.ts';
import { seriesTable, summarisedSeries } from './series.ts';

const words = RESULT_WORDS.en;
const asItIs = (text: string): string => text;

const PLAIN: Markup = {
  message: asItIs,
  code: asItIs,
  strong: asItIs,
  paragraph: asItIs,
  link: (_, address) => address,
  list: (items) => items.map(({ markup }) => `  ${markup}`).join('\n'),
};

const MARKS = { fine: '', warn: '!', fail: '!!' };
const MEASURED: View = { cell: (point, metric) => cellText(point, metric, MARKS), gap: gapOf };
const STYLE: CellStyle = { code: asItIs, words: (pick) => pick(words) };

const titled = (title: string, names: Column[], rows: string[][]): string =>
  `${title}\n${columns([names.map((name) => heading(name, 'en')), ...rows], alignmentOf(names))}`;

function tablesText(all: ComparedPoint[], view: View): string[] {
  return tablesOf(all).map((points) => {
    const names = columnsOf(points, view.gap);
    const title = [points[0].result.job.config, view.title?.(points[0]).en].filter(Boolean).join(' ');
    return titled(
      title,
      names,
      points.map((point) => names.map((name) => cellOf(point, name, view, STYLE))),
    );
  });
}

/** The verdict and the tables for a terminal, and what they were compared with. */
export function comparisonText(sweep: SweepResult): string {
  const style = proseStyle('en', PLAIN);
  const series = seriesTable(summarisedSeries(sweep.series), MARKS, STYLE);
  return paragraphs(
    verdictLine(sweep, style),
    worstPoints(sweep, style).join('\n'),
    ...tablesText(sweep.points, MEASURED),
    ...tablesText(pairedPoints(sweep.pairings), referenceView(sweep.pairings)),
    series.rows.length > 0 && titled(words.seriesMeans, series.columns, series.rows),
    ...comparison(sweep, style),
    sideBySide(sweep, style).join('\n'),
  );
}

/** Each job that did not pass, with what is wrong, and the count against the plan. */
export function collectionText({ jobs, counts }: SweepResult): string {
  const lines = jobs.flatMap(({ job, verdict, cause, faults }) =>
    verdict === 'passed'
      ? []
      : [`${verdict}: ${job.name}${cause ? `: ${cause.summary.en}` : ''}`, ...faults.map(({ en }) => `  ${en}`)],
  );
  const total = `${formatNumber(counts.passed)} of ${pluralize(counts.jobs, 'job')} passed. ${words.measured(counts.measured, counts.points)}`;
  return paragraphs(lines.join('\n'), total);
}
