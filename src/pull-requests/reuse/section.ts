import type { Bilingual } from '../../core/diagnostic.ts';
import { code, escapeMarkdown, table } from '../../core/markdown.ts';
import { inBothLanguages } from '../../core/wording.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Cost } from '../../plan/plan.schema.ts';
import type { GitHub } from '../../ports/github.ts';
import { together } from '../comment/messages.ts';
import { linkedRun } from '../comment/run-sections.ts';
import type { Content } from '../comment/sections.schema.ts';
import { pointCount, type JobPoints } from './coverage.ts';
import { REUSE, SOURCE_FAULTS } from './messages.ts';

export interface Gaps {
  missing: JobPoints[];
  /** The files and settings behind the points. */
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

export function reuseSection(github: GitHub, verdict: ReuseVerdict, merged: boolean, cost?: Cost): Content {
  const { runId, gaps } = verdict;
  const rerun = cost && !merged && REUSE.rerun(costSummary(cost));
  const tables = gaps && gapTables(gaps);
  if (verdict.status === 'holds') {
    const heading = (merged ? REUSE.reused : REUSE.willReuse)(linkedRun(github, verdict.runId));
    return { ...together(heading, gaps && REUSE.accepted(gapsText(verdict.runId, gaps)), rerun), tables };
  }
  const reason = inBothLanguages((language) => escapeMarkdown(verdict.reason[language]));
  const heading = (merged ? REUSE.failed : REUSE.willFail)(reason);
  const step = gaps && runId ? REUSE.accept(runId) : REUSE.replace;
  return { ...together(heading, rerun, step, merged && REUSE.runAgain), tables };
}
