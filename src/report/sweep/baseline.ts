import type { Language } from '../../diagnostics/diagnostic.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Baseline } from '../../results/baseline/baseline.ts';
import { collectionOf } from '../../results/collection.ts';
import { sweepFrom } from '../../results/sweep.ts';
import { RESULT_WORDS } from '../catalogues/results.ts';
import { paragraphs } from '../markdown.ts';
import { figureText } from './cells.ts';
import { MARKDOWN, type SweepSection } from './markdown.ts';
import { baselineProse } from './prose.ts';
import { fittedTables, type View } from './tables.ts';

const BEFORE: View = {
  cell: ({ baseline }, metric) => figureText(metric, baseline?.figures[metric]),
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
    const voice = { language, markup: MARKDOWN, most: Infinity };
    return paragraphs(...baselineProse(sweep.baseline, words.inBaseline(found, points.length), voice));
  };
  const [en, zh] = [write('en'), write('zh')];
  return { en, zh, tables: found === 0 ? '' : fittedTables(points, budget - en.length - zh.length, BEFORE) };
}
