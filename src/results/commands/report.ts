import type { Language } from '../../core/diagnostic.ts';
import { toJson } from '../../core/json.ts';
import { ARTIFACTS } from '../../core/names.ts';
import type { Context } from '../../ports/context.ts';
import type { Files } from '../../ports/files.ts';
import { reportPage } from '../report/html/page.ts';
import { sectionMarkdown, sweepSection } from '../report/markdown.ts';
import type { Summary } from '../report/summary.schema.ts';
import { summaryOf } from '../report/summary.ts';
import { sweepFrom, type SweepDetails, type SweepResult } from '../sweep.ts';
import { collect, writeArtifact, type CollectOptions } from './collect.ts';

/** Leaves over a third of a comment's 65,536 characters to its other sections. */
const COMMENT_BUDGET = 40_000;

export function sweepOf(context: Context, options: CollectOptions & SweepDetails): SweepResult {
  return sweepFrom(options.plan, collect(context, options), options);
}

export const sweepSummary = (sweep: SweepResult): Summary => summaryOf(sweep, sweepSection(sweep, COMMENT_BUDGET));

export const reportMarkdown = (sweep: SweepResult, language?: Language): string =>
  sectionMarkdown(sweepSection(sweep), language);

/** Writes the report in all its forms, and returns their folder. */
export function writeReport(files: Files, output: string, sweep: SweepResult): string {
  const forms = {
    [ARTIFACTS.report.file]: toJson(sweepSummary(sweep)),
    'report.md': `${reportMarkdown(sweep)}\n`,
    'report.html': reportPage(sweep),
  };
  return writeArtifact(files, output, { name: ARTIFACTS.report.name, files: forms });
}
