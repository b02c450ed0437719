import type { Language } from '../../core/diagnostic.ts';
import { paragraphs } from '../../core/markdown.ts';
import { columns } from '../../core/terminal.ts';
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
const cellStyle = (language: Language): CellStyle => ({ code: asItIs, words: (pick) => pick(RESULT_WORDS[language]) });

const titled = (title: string, names: Column[], rows: string[][], language: Language): string =>
  `${title}\n${columns([names.map((name) => heading(name, language)), ...rows], alignmentOf(names))}`;

function tablesText(all: ComparedPoint[], view: View, language: Language): string[] {
  return tablesOf(all).map((points) => {
    const names = columnsOf(points, view.gap);
    const title = [points[0].result.job.config, view.title?.(points[0])[language]].filter(Boolean).join(' ');
    return titled(
      title,
      names,
      points.map((point) => names.map((name) => cellOf(point, name, view, cellStyle(language)))),
      language,
    );
  });
}

/** The verdict and the tables for a terminal, and what they were compared with. */
export function comparisonText(sweep: SweepResult, language: Language = 'en'): string {
  const style = proseStyle(language, PLAIN);
  const series = seriesTable(summarisedSeries(sweep.series), MARKS, cellStyle(language));
  return paragraphs(
    verdictLine(sweep, style),
    worstPoints(sweep, style).join('\n'),
    ...tablesText(sweep.points, MEASURED, language),
    ...tablesText(pairedPoints(sweep.pairings), referenceView(sweep.pairings), language),
    series.rows.length > 0 && titled(style.words.seriesMeans, series.columns, series.rows, language),
    ...comparison(sweep, style),
    sideBySide(sweep, style).join('\n'),
  );
}

/** Each job that did not pass, with what is wrong, and the count against the plan. */
export function collectionText({ jobs, counts }: SweepResult, language: Language = 'en'): string {
  const words = RESULT_WORDS[language];
  const lines = jobs
    .filter(({ verdict }) => verdict !== 'passed')
    .flatMap(({ job, verdict, cause, faults }) => [
      [words.jobVerdict[verdict], job.name, cause?.summary[language]].filter(Boolean).join(words.colon),
      ...faults.map((fault) => `  ${fault[language]}`),
    ]);
  const total = words.passed(counts.passed, counts.jobs) + words.space + words.measured(counts.measured, counts.points);
  return paragraphs(lines.join('\n'), total);
}
