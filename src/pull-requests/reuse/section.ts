import type { Bilingual } from '../../core/diagnostic.ts';
import { code, paragraphs, escapeMarkdown, table } from '../../core/markdown.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Cost } from '../../plan/plan.schema.ts';
import type { Content } from '../comment/sections.schema.ts';
import { pointCount, type JobPoints } from './coverage.ts';
import { REUSE, SOURCE_FAULTS } from './messages.ts';

export interface Gaps {
  missing: JobPoints[];
  /** Launch scripts and `reuse-paths`. */
  changed: string[];
}

export type ReuseVerdict =
  | { status: 'holds'; runId: number; gaps?: Gaps }
  | { status: 'broken'; reason: Bilingual; runId?: number; gaps?: Gaps };

export const gapsText = (runId: number, { missing, changed }: Gaps): Bilingual =>
  SOURCE_FAULTS.gaps(runId, pointCount(missing), changed.length);

function gapTables({ missing, changed }: Gaps): string[] {
  const tables = [
    [REUSE.missingHeadings, ...missing.map(({ job, points }) => [code(job.name), points.join(', ')])],
    [[REUSE.changedHeading], ...changed.map((file) => [code(file)])],
  ];
  return tables.filter((rows) => rows.length > 1).map((rows) => table(rows));
}

export function reuseSection(verdict: ReuseVerdict, about: { merged: boolean; cost?: Cost; link: string }): Content {
  const { runId, gaps } = verdict;
  const { merged, cost } = about;
  const rerun = cost && !merged && REUSE.rerun(costSummary(cost));
  const parts =
    verdict.status === 'holds'
      ? [
          (merged ? REUSE.held : REUSE.willHold)(`[${runId}](${about.link})`),
          gaps && REUSE.accepted(gapsText(verdict.runId, gaps)),
          rerun,
        ]
      : [
          (merged ? REUSE.failed : REUSE.willFail)({
            en: escapeMarkdown(verdict.reason.en),
            zh: escapeMarkdown(verdict.reason.zh),
          }),
          rerun,
          gaps && runId ? REUSE.accept(runId) : REUSE.replace,
          merged && REUSE.runAgain,
        ];
  const texts = parts.filter((part) => typeof part === 'object');
  return {
    en: paragraphs(...texts.map(({ en }) => en)),
    zh: paragraphs(...texts.map(({ zh }) => zh)),
    tables: gaps && gapTables(gaps),
  };
}
