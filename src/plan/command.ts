import type { Language } from '../core/diagnostic.ts';
import { FindingsError, InputError } from '../core/failures.ts';
import type { Context } from '../ports/context.ts';
import { planChange, planRows } from './build.ts';
import { whyTooLarge, queueWarnings } from './limits.ts';
import { matrix, type MatrixOptions } from './matrix-command.ts';
import { openChange, type ChangeOptions } from './open.ts';
import type { Plan, Policy } from './plan.schema.ts';
import { labelConflicts, policyOf } from './policy.ts';
import { absentReferences } from './references.ts';

export interface PolicyOptions {
  labels?: string[];
  /** Overrides what the labels ask for. */
  policy?: Partial<Policy>;
}

/** The plan for the entries that a change adds. */
export function planAddedEntries(context: Context, options: ChangeOptions & PolicyOptions): Plan {
  const { labels = [] } = options;
  const change = openChange(context, options);
  const { settings, changelogFile } = change.head;
  const conflicts = labelConflicts(labels, settings, changelogFile);
  if (conflicts.length > 0) throw new FindingsError(conflicts);
  return planChange(change, { ...policyOf(labels, settings), ...options.policy });
}

/** The plan for the rows of a matrix command. */
export function planSelection(context: Context, options: MatrixOptions & PolicyOptions): Plan {
  const { project, rows } = matrix(context, options);
  const policy = { ...policyOf(options.labels ?? [], project.settings), ...options.policy };
  return planRows(rows, project, policy, options.head === undefined ? null : context.git.commitOf(options.head));
}

/** Warns of what a workflow could not run or would queue for too long, and of what the report could not compare. */
export function warnOfPlan({ log }: Pick<Context, 'log'>, planned: Plan, language: Language = 'en'): void {
  const tooLarge = whyTooLarge(planned);
  const warnings = [
    tooLarge && {
      en: `\`sweepgate run\` can run this plan, but a workflow can't: ${tooLarge.en}`,
      zh: `此计划可以用 \`sweepgate run\` 运行，但不能在工作流中运行：${tooLarge.zh}`,
    },
    ...queueWarnings(planned),
    ...absentReferences(planned.jobs).map(({ message }) => message),
  ];
  for (const warning of warnings) if (warning) log.warning(warning[language]);
}

/** For a plan that a workflow is about to run. */
export function assertWithinLimits(context: Pick<Context, 'log'>, planned: Plan): void {
  const refusal = whyTooLarge(planned);
  if (refusal) throw new InputError(refusal.en);
  warnOfPlan(context, planned);
}
