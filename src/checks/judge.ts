import { historyFaults } from '../changelog/change.ts';
import type { NamedConfig } from '../config/masters.ts';
import { isError, type Diagnostic } from '../diagnostics/diagnostic.ts';
import { changelogChange, type Change } from '../plan/change.ts';
import { diffChange, type Diff } from '../plan/diff.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { labelConflicts, policyOf } from '../plan/policy.ts';
import { touchedKeys } from '../plan/touched.ts';
import { checkLinks, type LinkContext } from './changelog-link.ts';
import { checkChangelogText } from './changelog-text.ts';
import { checkConfigs } from './configs.ts';
import { checkUnusedRecipes, unreadableFiles } from './files.ts';
import { checkMissingEntries } from './missing-entry.ts';
import { checkSweep } from './sweep.ts';

export interface JudgeOptions extends LinkContext {
  labels?: string[];
  /** Judge every config, not only those that the change touches. */
  all?: boolean;
}

export interface Judgement {
  /** As the rules give them; `settle` makes them fit to show. */
  diagnostics: Diagnostic[];
  diff: Diff;
  /** Absent where the jobs can't be worked out. */
  plan?: Plan;
  /** The valid configs that were judged. */
  configs: NamedConfig[];
}

function judgeChangelog(
  change: Change,
  diff: Diff,
  configFindings: Diagnostic[],
  options: JudgeOptions,
): Pick<Judgement, 'diagnostics' | 'plan'> {
  const { base, head } = change;
  const { value: changelog, faults } = changelogChange(change);
  if (!changelog) {
    const baseAtFault = base.document(base.changelogFile)?.faults && !head.document(head.changelogFile)?.faults;
    const notices = faults.map((fault): Diagnostic => ({ ...fault, severity: 'notice' }));
    return { diagnostics: baseAtFault ? notices : unreadableFiles(faults, change, options.all ?? false) };
  }
  const policy = policyOf(options.labels ?? [], head.settings);
  const sweep = checkSweep(changelog, change, policy);
  // Points differ in any case once a recipe, or the base, can't be read.
  const blind = configFindings.filter(
    (found) => isError(found) && /^(yaml\/(?!duplicate)|recipe\/missing|runner\/unknown)/.test(found.rule),
  );
  const baseIsBlind = base.masters.faults.length > 0 || base.runners.faults !== undefined;
  const comparable = diff.configs.filter(({ config }) => !blind.some((found) => found.config === config));
  const missing = [...checkMissingEntries(comparable, changelog, head, policy.waivesChangelog)];
  const diagnostics = [
    ...historyFaults(changelog, options),
    ...checkLinks(changelog, options),
    ...checkChangelogText(changelog),
    // What a mistyped label lacks follows from the typo.
    ...sweep.diagnostics.filter(
      ({ rule, config }) =>
        rule !== 'runner/hardware' ||
        !blind.some((found) => found.rule === 'runner/unknown' && found.config === config),
    ),
    ...(baseIsBlind ? missing.map(unverified) : missing),
  ];
  return { diagnostics, plan: sweep.plan };
}

function unverified(diagnostic: Diagnostic): Diagnostic {
  const message = {
    en: `whether \`${diagnostic.config}\` needs a changelog entry was not checked, since a file of the base can't be read`,
    zh: `基准版本中有文件无法读取，因此未检查 \`${diagnostic.config}\` 是否需要变更日志条目`,
  };
  return { ...diagnostic, severity: 'notice', message, hint: undefined };
}

/** Runs every rule that needs no network on a change. */
export function judge(change: Change, options: JudgeOptions): Judgement {
  const { head } = change;
  const { all = false, labels = [] } = options;
  const touched = touchedKeys(change);
  const keys = all ? head.masters.keys : touched.filter((key) => head.masters.has(key));
  const configFindings = checkConfigs(keys, change, all);
  const diff = diffChange(change, touched);
  const { diagnostics: changelogFindings, plan } = judgeChangelog(change, diff, configFindings, options);
  const diagnostics = [
    ...(head.absence() ?? []),
    ...unreadableFiles([...head.masters.faults, ...(head.runners.faults ?? [])], change, all),
    ...configFindings,
    ...checkUnusedRecipes(change),
    ...changelogFindings,
    ...labelConflicts(labels, head.settings, head.changelogFile),
  ];
  const configs = keys.flatMap((key) => head.masters.config(key).value ?? []);
  return { diagnostics, diff, plan, configs };
}
