// Every rule that needs no network, by its subject. The ids and severities are in core/rules.ts.
import { historyFaults } from '../../changelog/change.ts';
import type { Document } from '../../yaml/document.ts';
import { checkSweepBudget } from './budget.ts';
import { checkCutDescriptions } from './changelog-comment-cut.ts';
import { checkEntriesHaveJobs, checkKeysOfInvalidEntries } from './changelog-entries.ts';
import { checkLinks, checkOldLinks } from './changelog-link.ts';
import { checkChangelogText } from './changelog-text.ts';
import { checkImage, checkSettingImages } from './image.ts';
import { checkMissingEntries } from './missing-entry.ts';
import { checkRecipeConcurrencies } from './recipe-concurrency.ts';
import { checkRecipeGpus } from './recipe-gpus.ts';
import { checkRecipeImage } from './recipe-image.ts';
import { checkRecipeRouter } from './recipe-router.ts';
import { checkRepeatedPoints } from './repeated-point.ts';
import { checkResidue, checkSettingResidue } from './residue.ts';
import type { ChangelogSubject, ExpandedSubject, RecipeSubject, Rule } from './rule.ts';
import { checkRunnable } from './runnable.ts';
import { checkClusterFabric, checkPartitions } from './runner-cluster.ts';
import { checkHardware } from './runner-hardware.ts';
import { checkLabel } from './runner-label.ts';
import { checkRequirements } from './runner-requirement.ts';

export const CONFIG_RULES: Rule<ExpandedSubject>[] = [
  checkImage,
  checkLabel,
  checkHardware,
  checkRequirements,
  checkPartitions,
  checkClusterFabric,
  checkRunnable,
  checkRepeatedPoints,
  checkSettingResidue,
  checkSettingImages,
];

export const RECIPE_FILE_RULES: Rule<Document>[] = [(document) => document.repeatedKeys(), checkResidue];

export const RECIPE_RULES: Rule<RecipeSubject>[] = [
  checkRecipeImage,
  checkRecipeGpus,
  checkRecipeConcurrencies,
  checkRecipeRouter,
];

export const CHANGELOG_RULES: Rule<ChangelogSubject>[] = [
  ({ changelog, links }) => historyFaults(changelog, links),
  checkLinks,
  checkOldLinks,
  checkChangelogText,
  checkCutDescriptions,
  checkKeysOfInvalidEntries,
  checkEntriesHaveJobs,
  checkSweepBudget,
  checkMissingEntries,
];
