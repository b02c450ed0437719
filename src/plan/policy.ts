import { finding, wholeFile, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Policy } from './plan.schema.ts';

/** As on GitHub, case does not count. */
export const hasLabel = (labels: readonly string[], name: string): boolean =>
  labels.some((label) => label.toLowerCase() === name.toLowerCase());

/** The rows of a label table whose labels are present. */
const present = <T>(table: Record<string, T>, labels: readonly string[]): [name: string, effect: T][] =>
  Object.entries(table).filter(([name]) => hasLabel(labels, name));

/** What a set of labels asks for. Without a primary label: every point, after a canary. Other labels are ignored. */
export function policyOf(labels: readonly string[], settings: Settings): Policy {
  const [label, primary] = present(settings.labels.primary, labels)[0] ?? [];
  const modifiers = present(settings.labels.modifiers, labels);
  const effects = modifiers.map(([, effect]) => effect);
  const agenticSeconds = effects.find((effect) => effect['agentic-duration'])?.['agentic-duration'];
  const repeats = effects.flatMap((effect) => effect.repeats ?? []);
  return {
    label,
    modifiers: modifiers.map(([name]) => name),
    trim: [primary, ...effects].some((effect) => effect?.trim),
    canary: primary?.canary ?? true,
    failFast: primary?.['fail-fast'] ?? false,
    allEvals: effects.some((effect) => effect['all-evals']),
    evalsOnly: effects.some((effect) => effect['evals-only']),
    evalsLast: effects.some((effect) => effect['evals-last']) || undefined,
    fast: agenticSeconds !== undefined,
    agenticSeconds,
    waivesChangelog: effects.some((effect) => effect['waives-changelog']),
    approvesBudget: effects.some((effect) => effect['approves-budget']),
    acceptsRegression: effects.some((effect) => effect['accepts-regression']) || undefined,
    repeats: repeats.length > 0 ? Math.max(...repeats) : undefined,
  };
}

/** Why the figures of a run are not those of a real sweep, if they are not. It continues "this run". */
export function whyShortened(policy: Policy): Bilingual | undefined {
  if (policy.fast || policy.agenticSeconds !== undefined)
    return { en: 'changed the duration of agentic runs', zh: '改变了 agentic 场景的时长' };
  const overridden = [policy.evalLimit, policy.evalFramework, policy.evalSuite, policy.env?.SWEBENCH_GEN_MODE].some(
    (value) => value !== undefined,
  );
  return overridden ? { en: 'overrode the eval settings', zh: '覆盖了评测设置' } : undefined;
}

/** Labels are in no file, so the finding is put on the changelog, which every sweep's change touches. */
export function labelConflicts(labels: readonly string[], settings: Settings, file: string): Diagnostic[] {
  const names = present(settings.labels.primary, labels).map(([name]) => `\`${name}\``);
  if (names.length < 2) return [];
  const message = {
    en: `the labels ${names.join(' and ')} ask for different sweeps, so none would start`,
    zh: `标签 ${names.join(' 和 ')} 要求的扫描各不相同，因此不会启动任何扫描`,
  };
  const hint = { en: 'keep one of them', zh: '请只保留其中一个' };
  return [finding('label/conflict', wholeFile(file), message, { hint })];
}

/** The modifier label that has an effect, if the settings have one. */
export const labelWith = (
  { labels }: Settings,
  effect: keyof Settings['labels']['modifiers'][string],
): string | undefined => Object.entries(labels.modifiers).find(([, effects]) => effects[effect])?.[0];
