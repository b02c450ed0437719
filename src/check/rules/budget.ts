import path from 'node:path';
import { finding, wholeFile, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { formatNumber } from '../../core/wording.ts';
import { whyTooLarge } from '../../plan/limits.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { labelWith } from '../../plan/policy.ts';
import type { ChangelogSubject } from './rule.ts';

/** For a plan of a change or of a targeted run. */
export function checkBudget(
  { cost, policy, root, settings }: Plan,
  place: Place = wholeFile(path.posix.join(root, settings.paths.changelog)),
): Diagnostic[] {
  const budget = settings.cost['budget-gpu-hours'];
  const { floor } = cost.total.gpuHours;
  if (budget === undefined || floor <= budget || policy.approvesBudget) return [];
  const approval = labelWith(settings, 'approves-budget');
  const message = {
    en: `this sweep needs at least ${formatNumber(floor)} GPU-hours, above the budget of ${formatNumber(budget)}`,
    zh: `本次扫描至少需要 ${formatNumber(floor)} GPU 小时，超出了 ${formatNumber(budget)} 的预算`,
  };
  const hint = {
    en: `name fewer configs or trim the sweep${approval ? `, or have a maintainer add the label \`${approval}\`` : ''}`,
    zh: `请减少配置或改用精简扫描${approval ? `，或请维护者添加 \`${approval}\` 标签` : ''}`,
  };
  return [finding('plan/budget', place, message, { hint })];
}

export const withBudgetAsWarning = (found: Diagnostic): Diagnostic =>
  found.rule === 'plan/budget' ? { ...found, severity: 'warning' } : found;

export function checkSweepBudget({ plan, changelog, inWorkflow }: ChangelogSubject): Diagnostic[] {
  if (!plan) return [];
  const found = checkBudget(plan, changelog.head?.place([changelog.added[0] ?? 0, 'config-keys']));
  // Only the plan job of a labelled pull request knows what is carried over, and it applies the budget to the rest.
  const isLeftToPlan = inWorkflow && plan.policy.label !== undefined && plan.settings['pull-requests']['carry-over'];
  return isLeftToPlan ? found.map(withBudgetAsWarning) : found;
}

/** `sweepgate run` has no such limit, so it is an error only where a workflow is to run the sweep. */
export function checkSweepSize({ plan, changelog, inWorkflow }: ChangelogSubject): Diagnostic[] {
  const message = plan && whyTooLarge(plan);
  const place = changelog.head?.place([changelog.added[0] ?? 0, 'config-keys']);
  return message && place ? [finding('plan/size', place, message, { severity: inWorkflow ? 'error' : 'warning' })] : [];
}
