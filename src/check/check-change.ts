import { historyFaults } from '../changelog/change.ts';
import { isError, type Diagnostic } from '../core/diagnostic.ts';
import type { RuleId } from '../core/rules.ts';
import { changelogChange, type Change } from '../plan/change.ts';
import { diffChange, type Diff } from '../plan/diff/diff.ts';
import { touchedKeys, touchedRecipes } from '../plan/diff/touched.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { labelConflicts, policyOf } from '../plan/policy.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { checkConfigs } from './check-configs.ts';
import { checkLinks, type LinkContext } from './rules/changelog-link.ts';
import { checkChangelogText } from './rules/changelog-text.ts';
import { checkUnusedRecipes, unreadableFiles } from './rules/files.ts';
import { checkMissingEntries } from './rules/missing-entry.ts';
import { checkSweep } from './rules/sweep.ts';

export interface RuleOptions extends LinkContext {
  labels?: string[];
  /** Judge every config, not only those that the change touches. */
  all?: boolean;
}

export interface CheckResult {
  /** As the rules give them; `settle` makes them fit to show. */
  diagnostics: Diagnostic[];
  diff: Diff;
  /** Absent where the jobs can't be worked out. */
  plan?: Plan;
  /** The valid configs that were judged. */
  configs: NamedConfig[];
}

/** The configs with an error of one of these rules. */
function failing(findings: Diagnostic[], rules: RuleId[]): Set<string | undefined> {
  return new Set(findings.filter((found) => isError(found) && rules.includes(found.rule)).map(({ config }) => config));
}

function checkChangelog(
  change: Change,
  diff: Diff,
  configFindings: Diagnostic[],
  options: RuleOptions,
): Pick<CheckResult, 'diagnostics' | 'plan'> {
  const { base, head } = change;
  const { value: changelog, error: faults } = changelogChange(change);
  if (!changelog) {
    const baseAtFault = base.document(base.changelogFile)?.error && !head.document(head.changelogFile)?.error;
    const notices = faults.map((fault): Diagnostic => ({ ...fault, severity: 'notice' }));
    return { diagnostics: baseAtFault ? notices : unreadableFiles(faults, change, options.all ?? false) };
  }
  const policy = policyOf(options.labels ?? [], head.settings);
  const sweep = checkSweep(changelog, change, policy);
  // A mistyped label has no hardware facts, and a recipe that can't be read makes every point look new.
  const mistyped = failing(configFindings, ['runner/unknown']);
  const blind = failing(configFindings, [
    'runner/unknown',
    'recipe/missing',
    'yaml/syntax',
    'yaml/conflict-marker',
    'yaml/too-large',
  ]);
  const comparable = diff.configs.filter(({ config, added }) => added > 0 || !blind.has(config));
  const diagnostics = [
    ...historyFaults(changelog, options),
    ...checkLinks(changelog, options),
    ...checkChangelogText(changelog),
    ...sweep.diagnostics.filter(({ rule, config }) => rule !== 'runner/hardware' || !mistyped.has(config)),
    ...checkMissingEntries(comparable, changelog, change, policy.waivesChangelog),
  ];
  return { diagnostics, plan: sweep.plan };
}

/** Runs every rule that needs no network on a change. */
export function checkChange(change: Change, options: RuleOptions): CheckResult {
  const { head } = change;
  const { all = false, labels = [] } = options;
  const recipes = touchedRecipes(change);
  const touched = touchedKeys(change, recipes);
  const keys = all ? head.masters.keys : touched.filter((key) => head.masters.has(key));
  const configFindings = checkConfigs(keys, change, all);
  const diff = diffChange(change, touched);
  const { diagnostics: changelogFindings, plan } = checkChangelog(change, diff, configFindings, options);
  const diagnostics = [
    ...(head.missingConfigs() ?? []),
    ...unreadableFiles([...head.masters.faults, ...(head.runners.error ?? [])], change, all),
    ...configFindings,
    ...checkUnusedRecipes(recipes, head),
    ...changelogFindings,
    ...labelConflicts(labels, head.settings, head.changelogFile),
  ];
  const configs = keys.flatMap((key) => head.masters.config(key).value ?? []);
  return { diagnostics, diff, plan, configs };
}
