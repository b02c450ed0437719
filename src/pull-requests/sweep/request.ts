import type { CheckOptions } from '../../check/command.ts';
import { withBudgetAsWarning } from '../../check/rules/budget.ts';
import { UsageError } from '../../core/failures.ts';
import { suggestionTail } from '../../core/suggest.ts';
import type { MatrixOptions } from '../../plan/matrix-command.ts';
import { openSettings } from '../../plan/open.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { clearedPlan, refusalOf, preflightChange, preflightSelection } from './preflight.ts';

const FAST_AGENTIC_SECONDS = 1200;

/** What e2e-tests.yml was asked for. */
export interface RunRequest {
  title: string;
  ref?: string;
  /** Parsed late, so that a mistake in it reaches the comment. */
  selection?: () => MatrixOptions;
  base?: string;
  changelogHead?: string;
  pr?: number;
  label?: string;
  /** Only what the inputs switch on. */
  overrides: Partial<Policy>;
  /** A pull request's sweep may take results from its last one. */
  carryOver: boolean;
  /** It was dispatched for a label, under `dispatch-sweeps`. It starts no job if that label has been removed. */
  isByLabel: boolean;
  /** Mark the names of the jobs. */
  background: boolean;
}

export function checkRequest({ selection, base, pr }: RunRequest): void {
  if (selection && base !== undefined)
    throw new UsageError('give `generate-cli-command` or `changelog-base-ref`, not both');
  if (!selection && base === undefined && pr === undefined)
    throw new UsageError(
      'say what to run: give `generate-cli-command`, or `changelog-base-ref` with `changelog-head-ref`',
    );
}

export function overridesOf({ overrides, label }: RunRequest, { labels }: Settings): Partial<Policy> {
  const shortened = Object.values(labels.modifiers).find((effect) => effect['agentic-duration'])?.['agentic-duration'];
  return {
    ...(label === undefined && { canary: false }),
    ...(overrides.fast && { agenticSeconds: shortened ?? FAST_AGENTIC_SECONDS }),
    ...overrides,
  };
}

/** `sweep-label` replaces the pull request's primary label. Of the other labels, a targeted run keeps only approvals. */
export function labelsOf({ label }: RunRequest, present: string[], settings: Settings, isSweep: boolean): string[] {
  if (label !== undefined && policyOf([label], settings).label === undefined)
    throw new UsageError(
      `\`${label}\` is not a primary label${suggestionTail(label, Object.keys(settings.labels.primary))}`,
    );
  const kept = present.filter((name) => {
    const asked = policyOf([name], settings);
    return asked.label === undefined && (isSweep || asked.approvesBudget || asked.waivesChangelog);
  });
  return label === undefined ? kept : [label, ...kept];
}

/** With `pr` and `sweep-label` and no command it is that pull request's sweep; anything else is a targeted run. */
export const isOwnSweep = ({ pr, label, selection }: RunRequest): boolean =>
  pr !== undefined && label !== undefined && !selection;

/** Checks and plans a request at commits that are already resolved, or throws. `labels` are the pull request's. */
export async function planRequest(context: Context, request: RunRequest, resolved: CheckOptions): Promise<Plan> {
  const settings = openSettings(context, resolved.settingsFrom);
  const labels = labelsOf(request, resolved.labels ?? [], settings, isOwnSweep(request));
  const options = { ...resolved, labels };
  const overrides = overridesOf(request, settings);
  const whole = request.selection
    ? await preflightSelection(context, options, request.selection(), { ...policyOf(labels, settings), ...overrides })
    : await preflightChange(context, options, overrides);
  // Only the run knows what is carried over, and it applies the budget to the rest.
  const isLeftToRun = isOwnSweep(request) && request.carryOver && settings['pull-requests']['carry-over'];
  const checked = isLeftToRun ? { ...whole, diagnostics: whole.diagnostics.map(withBudgetAsWarning) } : whole;
  const plan = clearedPlan(checked);
  if (!plan) throw refusalOf(checked).failure;
  for (const { severity, message } of checked.diagnostics)
    context.log[severity === 'notice' ? 'notice' : 'warning'](message.en);
  return plan;
}
