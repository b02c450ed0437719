import type { AddedEntry, ChangelogChange } from '../../changelog/change.ts';
import { finding, wholeFile, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { formatNumber } from '../../core/wording.ts';
import { planEntries } from '../../plan/build.ts';
import type { Change } from '../../plan/change.ts';
import { entryRows, keysOf } from '../../plan/entry-rows.ts';
import type { Plan, Policy } from '../../plan/plan.schema.ts';
import { policyOf } from '../../plan/policy.ts';
import type { Project } from '../../project/project.ts';

function checkJobs(added: AddedEntry, project: Project): Diagnostic[] {
  const { value: rows } = entryRows([added], project, policyOf([], project.settings));
  if (!rows || rows.throughput.length + rows.evals.length > 0) return [];
  const { document, index, entry } = added;
  const message = {
    en: 'this entry selects no job, so nothing would be measured for it',
    zh: '此条目没有选中任何任务，因此不会为它运行任何测试',
  };
  const seqLen = project.settings.evals['seq-len'];
  const field = (['evals-only', 'all-evals', 'scenario-type'] as const).find((name) => entry[name]) ?? 'config-keys';
  const hint = field.includes('evals')
    ? {
        en: `it asks for evals alone, which run on ${seqLen} and agentic rows only`,
        zh: `它只要求运行评估，而评估仅针对 ${seqLen} 和智能体行`,
      }
    : {
        en: 'its configs have no such scenario; correct or remove `scenario-type`',
        zh: '这些配置没有该场景；请更正或删除 `scenario-type`',
      };
  return [finding('changelog/no-jobs', document.place([index, field]), message, { hint })];
}

/** An entry that breaks its schema may name a wrong key as well. */
function keysOfInvalid({ head: document, added, entries }: ChangelogChange, project: Project): Diagnostic[] {
  return added.flatMap((index) => {
    const list = document?.located([index, 'config-keys']);
    if (!document || list?.kind !== 'list' || entries.some((valid) => valid.index === index)) return [];
    const keys = list.items.flatMap((item) => (item.kind === 'scalar' && item.text !== '' ? item.text : []));
    const isReadable = keys.length === list.items.length;
    return (isReadable && keysOf({ document, index, entry: { 'config-keys': keys } }, project).error) || [];
  });
}

/** For a plan of a change or of a targeted run. */
export function checkBudget(
  { cost, policy, settings }: Plan,
  place: Place = wholeFile(settings.paths.changelog),
): Diagnostic[] {
  const budget = settings.cost['budget-gpu-hours'];
  const { floor } = cost.total.gpuHours;
  if (budget === undefined || floor <= budget || policy.approvesBudget) return [];
  const [approval] = Object.entries(settings.labels.modifiers).find(([, effect]) => effect['approves-budget']) ?? [];
  const message = {
    en: `this sweep needs at least ${formatNumber(floor)} GPU-hours, above the budget of ${formatNumber(budget)}`,
    zh: `此次扫描至少需要 ${formatNumber(floor)} GPU 小时，超出了 ${formatNumber(budget)} 的预算`,
  };
  const hint = {
    en: `name fewer configs or trim the sweep${approval ? `, or have a maintainer add the label \`${approval}\`` : ''}`,
    zh: `请减少配置或改用精简扫描${approval ? `，或请维护者添加 \`${approval}\` 标签` : ''}`,
  };
  return [finding('plan/budget', place, message, { hint })];
}

/** The rules that need the added entries turned into jobs. There is a plan only when all of them could be. */
export function checkSweep(
  changelog: ChangelogChange,
  change: Change,
  policy: Policy,
): { diagnostics: Diagnostic[]; plan?: Plan } {
  const { entries, faults } = changelog;
  const idle = entries.flatMap((added) => checkJobs(added, change.head));
  // Whether a change only appends can't be told while one of its entries is unreadable.
  const { value: plan, error: blockers = [] } =
    faults.length > 0 ? { error: entryRows(entries, change.head, policy).error } : planEntries(entries, change, policy);
  const [first] = entries;
  const overBudget = plan && first ? checkBudget(plan, first.document.place([first.index, 'config-keys'])) : [];
  return {
    diagnostics: [...faults, ...keysOfInvalid(changelog, change.head), ...idle, ...blockers, ...overBudget],
    plan,
  };
}
