import { isError, type Diagnostic } from '../core/diagnostic.ts';
import type { RuleId } from '../core/rules.ts';
import { planEntries } from '../plan/build.ts';
import { changelogChange, type Change } from '../plan/change.ts';
import { diffChange, type Diff } from '../plan/diff/diff.ts';
import { sharedChanges, mayTouchShared } from '../plan/diff/shared.ts';
import { touchedKeys, touchedRecipes } from '../plan/diff/touched.ts';
import { entryRows } from '../plan/entry-rows.ts';
import { assertFewEnoughPoints } from '../plan/limits.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { labelConflicts, policyOf } from '../plan/policy.ts';
import type { Context } from '../ports/context.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { checkConfigs } from './check-configs.ts';
import { checkPatchDates } from './rules/expired-patch.ts';
import { checkSiteFiles, checkUnusedRecipes, unreadableFiles } from './rules/files.ts';
import { checkLaunchers } from './rules/launcher.ts';
import { checkPreset } from './rules/preset.ts';
import { checkUnreadableUsers } from './rules/recipe-unchecked.ts';
import { applyRules, type ConfigRules, type LinkContext } from './rules/rule.ts';
import { checkScriptTexts, checkServeCommands } from './rules/scripts.ts';
import { checkSharedChanges } from './rules/shared-files.ts';
import { CHANGELOG_RULES } from './rules/table.ts';

export interface RuleOptions extends LinkContext {
  labels?: string[];
  /** Check every config, not only those that the change touches. */
  all?: boolean;
  /** A workflow is to run the sweep, so its limits hold. */
  inWorkflow?: boolean;
}

/** What the rules need from outside the two revisions. */
export interface CheckTools extends Pick<Context, 'shell' | 'clock'> {
  rules: ConfigRules;
}

export interface CheckResult {
  /** As the rules give them; `finalizeDiagnostics` prepares them for output. */
  diagnostics: Diagnostic[];
  diff: Diff;
  /** Absent where the jobs can't be worked out. */
  plan?: Plan;
  /** The valid configs that were checked. */
  configs: NamedConfig[];
  /** Those of them that the change touches. */
  touched: NamedConfig[];
}

const UNREADABLE_YAML: RuleId[] = ['yaml/syntax', 'yaml/conflict-marker', 'yaml/too-large'];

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
  // Whether a change only appends can't be told while one of its entries is invalid.
  const { value: plan, error: blockers = [] } =
    changelog.faults.length > 0
      ? { error: entryRows(changelog.entries, head, policy).error }
      : planEntries(changelog.entries, change, policy);
  // A mistyped label has no hardware facts, and a recipe or file that can't be read makes every point look new.
  const mistyped = failing(configFindings, ['runner/unknown']);
  const unreadable = failing(configFindings, [
    'runner/unknown',
    'file/missing',
    'recipe/missing',
    'recipe/variant',
    ...UNREADABLE_YAML,
  ]);
  const unmatched = failing(configFindings, ['recipe/variant']);
  const isExplained = ({ rule, config }: Diagnostic): boolean =>
    (rule === 'runner/hardware' && mistyped.has(config)) || (rule === 'recipe/variant' && unmatched.has(config));
  const diffs = diff.configs.filter(({ config, added }) => added > 0 || !unreadable.has(config));
  const diagnostics = [
    ...changelog.faults,
    ...blockers.filter((blocker) => !isExplained(blocker)),
    ...applyRules(CHANGELOG_RULES, {
      change,
      changelog,
      diffs,
      policy,
      links: options,
      inWorkflow: options.inWorkflow ?? false,
      all: options.all ?? false,
      plan,
    }),
  ];
  return { diagnostics, plan };
}

/** Launchers, scripts and other shared things. `keys` are the checked configs, but a shared file concerns all. */
function checkFiles(change: Change, keys: string[], all: boolean, { shell }: CheckTools): Diagnostic[] {
  const { base, head } = change;
  const users = all || mayTouchShared(change) ? head.masters.keys : keys;
  return [
    ...checkLaunchers(users, (key) => all || !base.masters.isSameIn(head.masters, key), change),
    ...checkSharedChanges(sharedChanges(change), head),
    ...checkScriptTexts({ own: keys, shared: users }, change, all, shell),
    ...checkServeCommands(keys, head, shell),
  ];
}

/** Runs every rule that needs no network on a change. */
export function checkChange(change: Change, options: RuleOptions, tools: CheckTools): CheckResult {
  const { head } = change;
  const { all = false, labels = [] } = options;
  const recipes = touchedRecipes(change);
  const touched = touchedKeys(change, recipes);
  const keys = all ? head.masters.keys : touched.filter((key) => head.masters.has(key));
  assertFewEnoughPoints(head, keys);
  const configFindings = checkConfigs(keys, change, all, tools.rules);
  const diff = diffChange(change, touched);
  const { diagnostics: changelogFindings, plan } = checkChangelog(change, diff, configFindings, options);
  const diagnostics = [
    ...(head.missingConfigs() ?? []),
    ...unreadableFiles([...head.masters.faults, ...(head.runners.error ?? [])], change, all),
    ...configFindings,
    ...checkSiteFiles(change, all),
    ...checkFiles(change, keys, all, tools),
    ...checkPatchDates(head, tools.clock.now()),
    ...checkUnusedRecipes(recipes, head),
    ...checkPreset(head),
    ...changelogFindings,
    ...labelConflicts(labels, head.settings, head.changelogFile),
  ];
  const stillThere = touched.filter((key) => head.masters.has(key));
  diagnostics.push(...checkUnreadableUsers(stillThere, recipes, diagnostics, change));
  const configs = keys.flatMap((key) => head.masters.config(key).value ?? []);
  return { diagnostics, diff, plan, configs, touched: configs.filter(({ key }) => stillThere.includes(key)) };
}
