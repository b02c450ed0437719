import type { Bilingual, Language } from '../../core/diagnostic.ts';
import { bilingualMarkdown, code, codeBlock, folded, markdownMessage, paragraphs } from '../../core/markdown.ts';
import { inBothLanguages, shortened } from '../../core/wording.ts';
import type { SweepResult } from '../sweep.ts';
import { mermaidChart } from './mermaid.ts';
import { inBoth } from './messages.ts';
import { proseStyle, shownVerdict, sweepProse, type Markup } from './prose.ts';
import { fittedSeries, fittedTables } from './tables.ts';
import { pairedPoints, referenceView } from './references.ts';

/** Markdown. The tables serve both languages. */
export interface SweepSection extends Bilingual {
  tables: string;
}

export const MARKDOWN: Markup = {
  message: markdownMessage,
  code,
  strong: (markup) => `**${markup}**`,
  link: (markup, address) => `[${markup}](${address})`,
  list: (items) =>
    items.flatMap(({ markup, below = [] }) => [`- ${markup}`, ...below.map((line) => `  - ${line}`)]).join('\n'),
  paragraph: (markup) => markup,
};

const ICONS = { passed: '✅', marked: '⚠️', accepted: '⚠️', failed: '❌', cancelled: '⏹️' };
const LONGEST_EXCERPT = 4000;
/** Limits on the length of lists, tried in turn until the prose fits its share of the budget. */
const LIST_LENGTHS = [Infinity, 20, 8, 3, 1];
const SHARES = { prose: 0.5, excerpts: 0.25, series: 0.15, chart: 0.2, references: 0.2 };

function fittedProse(sweep: SweepResult, budget: number): Bilingual {
  let prose = { en: '', zh: '' };
  for (const most of LIST_LENGTHS) {
    prose = inBothLanguages(
      (language) =>
        `${ICONS[shownVerdict(sweep)]} ${paragraphs(...sweepProse(sweep, proseStyle(language, MARKDOWN, most)))}`,
    );
    if (prose.en.length + prose.zh.length <= budget) break;
  }
  return prose;
}

function fittedExcerpts({ causes }: SweepResult, budget: number): string {
  const wrapped = (blocks: string[]): string =>
    folded(
      inBoth((words) => words.excerpts),
      ...blocks,
    );
  const blocks: string[] = [];
  let room = budget - wrapped([]).length;
  for (const { cause, jobs } of causes.filter((group) => group.cause.excerpt.trim() !== '')) {
    const block = paragraphs(code(jobs[0]?.job.name ?? cause.id), codeBlock(shortened(cause.excerpt, LONGEST_EXCERPT)));
    room -= block.length + 2;
    if (room < 0) break;
    blocks.push(block);
  }
  return blocks.length > 0 ? wrapped(blocks) : '';
}

/**
 * The report in at most `budget` characters. Table rows are dropped first, starting with unmarked ones, and long lists
 * are cut. The verdict and the next step stay in both languages, even if that is above the budget.
 */
export function sweepSection(sweep: SweepResult, budget = Infinity): SweepSection {
  const prose = fittedProse(sweep, budget * SHARES.prose);
  const room = budget - prose.en.length - prose.zh.length;
  const excerpts = fittedExcerpts(sweep, room * SHARES.excerpts);
  const chart = mermaidChart(sweep.series) ?? '';
  const paired = fittedTables(pairedPoints(sweep.pairings), room * SHARES.references, referenceView(sweep.pairings));
  const extras = paragraphs(
    excerpts,
    fittedSeries(sweep.series, room * SHARES.series),
    chart.length <= room * SHARES.chart && chart,
    paired,
  );
  return { ...prose, tables: paragraphs(extras, fittedTables(sweep.points, room - extras.length - 2)) };
}

/** The section as one document, which is some 50 characters longer. */
export const sectionMarkdown = (section: SweepSection, language?: Language): string =>
  paragraphs(bilingualMarkdown(section, language), section.tables);
