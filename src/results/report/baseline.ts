import type { Language } from '../../core/diagnostic.ts';
import { paragraphs } from '../../core/markdown.ts';
import { inBothLanguages } from '../../core/wording.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Baseline } from '../baseline/baseline.ts';
import { collectionOf } from '../collection.ts';
import { sweepFrom } from '../sweep.ts';
import { figureText, type View } from './cells.ts';
import { MARKDOWN, type SweepSection } from './markdown.ts';
import { RESULT_WORDS } from './messages.ts';
import { baselineProse, proseStyle } from './prose.ts';
import { fittedTables } from './tables.ts';

const BEFORE: View = {
  cell: ({ baseline }, metric) => figureText(metric, baseline?.figures[metric.id]),
  gap: ({ unmatched }) => unmatched,
};

/** The baseline's figures for a plan's benchmark points, before any has run. */
export function baselineSection(plan: Plan, baseline: Baseline | undefined, budget = Infinity): SweepSection {
  const sweep = sweepFrom(plan, collectionOf(plan, []), { baseline });
  const points = sweep.points.filter(({ result }) => result.job.kind === 'benchmark');
  const found = points.filter((point) => point.baseline).length;
  const write = (language: Language): string => {
    const words = RESULT_WORDS[language];
    if (!sweep.baseline) return words.noBaseline;
    const style = proseStyle(language, MARKDOWN);
    return paragraphs(...baselineProse(sweep.baseline, words.inBaseline(found, points.length), style));
  };
  const { en, zh } = inBothLanguages(write);
  return { en, zh, tables: found === 0 ? '' : fittedTables(points, budget - en.length - zh.length, BEFORE) };
}
