import { paragraphs } from '../../core/markdown.ts';
import { columns } from '../../core/terminal.ts';
import { formatNumber, pluralize } from '../../core/wording.ts';
import type { ComparedPoint } from '../baseline/compare.ts';
import type { SweepResult } from '../sweep.ts';
import {
  alignmentOf,
  cellText,
  columnsOf,
  gapOf,
  heading,
  seriesName,
  tablesOf,
  type Column,
  type View,
} from './cells.ts';
import { RESULT_WORDS } from './messages.ts';
import { comparison, proseStyle, sideBySide, type Markup } from './prose.ts';
import { pairedPoints, referenceView } from './references.ts';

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

const MEASURED: View = {
  cell: (point, metric) => cellText(point, metric, { fine: '', warn: '!', fail: '!!' }),
  gap: gapOf,
};

function cell(point: ComparedPoint, column: Column, view: View): string {
  if (column === 'series') return seriesName(point);
  if (column === 'conc' || column === 'task') return String(point[column] ?? '');
  if (column !== 'note') return view.cell(point, column);
  const gap = view.gap(point);
  return gap ? words.gap[gap] : '';
}

function tablesText(all: ComparedPoint[], view: View): string[] {
  return tablesOf(all).map((points) => {
    const names = columnsOf(points, view.gap);
    const head = names.map((name) => heading(words.column[name], name));
    const rows = points.map((point) => names.map((name) => cell(point, name, view)));
    const title = [points[0].result.job.config, view.title?.(points[0]).en].filter(Boolean).join(' ');
    return `${title}\n${columns([head, ...rows], alignmentOf(names))}`;
  });
}

/** The tables for a terminal, and what they were compared with. */
export function comparisonText(sweep: SweepResult): string {
  const style = proseStyle('en', PLAIN);
  return paragraphs(
    ...tablesText(sweep.points, MEASURED),
    ...tablesText(pairedPoints(sweep.pairings), referenceView(sweep.pairings)),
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
