import { paragraphs } from '../../core/markdown.ts';
import { columns } from '../../core/terminal.ts';
import { formatNumber, pluralize } from '../../core/wording.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import type { SweepResult } from '../sweep.ts';
import { alignmentOf, cellText, columnsOf, gapOf, heading, seriesName, tablesOf, type Column } from './cells.ts';
import { RESULT_WORDS } from './messages.ts';
import { comparison, proseStyle, type Markup } from './prose.ts';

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

function cell(point: ComparedPoint, column: Column): string {
  if (column === 'series') return seriesName(point);
  if (column === 'conc' || column === 'task') return String(point[column] ?? '');
  if (column !== 'note') return cellText(point, column, { fine: '', warn: '!', fail: '!!' });
  const gap = gapOf(point);
  return gap ? words.gap[gap] : '';
}

/** The tables for a terminal, and what they were compared with. */
export function comparisonText(sweep: SweepResult): string {
  const tables = tablesOf(sweep.points).map((points) => {
    const names = columnsOf(points, gapOf);
    const head = names.map((name) => heading(words.column[name], name));
    const rows = points.map((point) => names.map((name) => cell(point, name)));
    return `${points[0].result.job.config}\n${columns([head, ...rows], alignmentOf(names))}`;
  });
  return paragraphs(...tables, ...comparison(sweep, proseStyle('en', PLAIN)));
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
