import type { Bilingual } from '../../core/diagnostic.ts';
import { code, escapeMarkdown, table } from '../../core/markdown.ts';
import { inBothLanguages } from '../../core/wording.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Cost } from '../../plan/plan.schema.ts';
import { together } from '../comment/messages.ts';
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
          (merged ? REUSE.failed : REUSE.willFail)(
            inBothLanguages((language) => escapeMarkdown(verdict.reason[language])),
          ),
          rerun,
          gaps && runId ? REUSE.accept(runId) : REUSE.replace,
          merged && REUSE.runAgain,
        ];
  return { ...together(...parts), tables: gaps && gapTables(gaps) };
}
