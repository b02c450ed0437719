// The rules about one config, recipe, file or changelog. check-change.ts calls those about the whole change.
// The ids and severities are in core/rules.ts.
import { historyFaults } from '../../changelog/change.ts';
import type { Project } from '../../project/project.ts';
import type { Document } from '../../yaml/document.ts';
import { checkAppendedScripts } from './append-only-script.ts';
import { checkSweepBudget, checkSweepSize } from './budget.ts';
import { checkCutDescriptions } from './changelog-comment-cut.ts';
import { checkEntriesHaveJobs, checkKeysOfInvalidEntries } from './changelog-entries.ts';
import { checkLinks, checkOldLinks } from './changelog-link.ts';
import { checkChangelogText } from './changelog-text.ts';
import { checkImages } from './image.ts';
import { checkEvalOnlyEntries, checkMissingEntries } from './missing-entry.ts';
import { checkBackends, checkNamedFiles, checkMissingScripts } from './own-files.ts';
import { checkPunctuation } from './punctuation.ts';
import { checkRecipeConcurrencies } from './recipe-concurrency.ts';
import { checkRecipeGpus } from './recipe-gpus.ts';
import { checkRecipeImage } from './recipe-image.ts';
import { checkRecipeValues } from './recipe-invalid.ts';
import { checkRecipeLabels } from './recipe-labels.ts';
import { checkRecipeModel } from './recipe-model.ts';
import { checkRecipeNodeSize, checkRecipeWorkersFit } from './recipe-nodes.ts';
import { checkRecipeRouter } from './recipe-router.ts';
import { checkRecipeSelector } from './recipe-selector.ts';
import { checkRepeatedPoints } from './repeated-point.ts';
import { checkResidue, checkSettingResidue } from './residue.ts';
import type { ChangelogSubject, ConfigRules, ExpandedSubject, RecipeSubject, Rule } from './rule.ts';
import { checkRunnable } from './runnable.ts';
import { checkClusterFabric, checkPartitions } from './runner-cluster.ts';
import { checkHardware } from './runner-hardware.ts';
import { checkLabel } from './runner-label.ts';
import { checkHugePages, checkRequirements } from './runner-requirement.ts';
import { checkSettingClashes } from './setting-clash.ts';
import { checkSpelling } from './spelling.ts';
import { checkThresholdNames } from './thresholds.ts';
import { checkReferenceExists, checkReferencesSwept } from './reference.ts';

const CONFIG_RULES: Rule<ExpandedSubject>[] = [
  checkImages,
  checkLabel,
  checkHardware,
  checkRequirements,
  checkPartitions,
  checkClusterFabric,
  checkRunnable,
  checkRepeatedPoints,
  checkReferenceExists,
  checkThresholdNames,
  checkSettingResidue,
  checkSettingClashes,
  checkSpelling,
  checkNamedFiles,
  checkMissingScripts,
  checkBackends,
];

export const RECIPE_FILE_RULES: Rule<Document>[] = [
  (document) => document.repeatedKeys(),
  checkResidue,
  checkPunctuation,
];

const RECIPE_RULES: Rule<RecipeSubject>[] = [
  checkRecipeImage,
  checkRecipeGpus,
  checkRecipeConcurrencies,
  checkRecipeRouter,
  checkRecipeLabels,
  checkRecipeValues,
  checkRecipeModel,
  checkRecipeNodeSize,
  checkRecipeWorkersFit,
  checkRecipeSelector,
  checkHugePages,
];

export const CHANGELOG_RULES: Rule<ChangelogSubject>[] = [
  ({ changelog, links }) => historyFaults(changelog, links),
  checkLinks,
  checkOldLinks,
  checkChangelogText,
  checkCutDescriptions,
  checkKeysOfInvalidEntries,
  checkEntriesHaveJobs,
  ({ changelog: { head, added } }) => added.flatMap((index) => (head ? checkPunctuation(head, [index]) : [])),
  checkSweepBudget,
  checkSweepSize,
  checkReferencesSwept,
  checkMissingEntries,
  checkEvalOnlyEntries,
  checkAppendedScripts,
];

/** The built-in rules about configs and recipes, and then the site's own. */
export async function configRulesOf(project: Project): Promise<ConfigRules> {
  const hasOwn = Object.keys(project.settings.checks.rules).length > 0;
  const own = hasOwn ? (await import('./site.ts')).siteRules(project) : { config: [], recipe: [] };
  return { config: [...CONFIG_RULES, ...own.config], recipe: [...RECIPE_RULES, ...own.recipe] };
}
