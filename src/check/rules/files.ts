import path from 'node:path';
import { downgraded, type Diagnostic } from '../../core/diagnostic.ts';
import type { Change } from '../../plan/change.ts';
import type { Project } from '../../project/project.ts';
import { BINDING_MARKERS } from '../../project/recipes/recipes.ts';
import { findSettingsFile } from '../../project/settings/read.ts';
import { Document } from '../../yaml/document.ts';
import { asPreexisting } from '../check-configs.ts';
import { checkPunctuation } from './punctuation.ts';
import { applyRules, type Rule } from './rule.ts';
import { checkClusterKeys } from './runner-keys.ts';
import { RECIPE_FILE_RULES } from './table.ts';

const isUntouched = (file: string, { base, head }: Change): boolean => base.tree.stamp(file) === head.tree.stamp(file);

/** Whole files that can't be read. For a file that the change did not touch, this is a warning, unless `all`. */
export function unreadableFiles(faults: Diagnostic[], change: Change, all: boolean): Diagnostic[] {
  return faults.map((fault) => (!all && isUntouched(fault.place.file, change) ? asPreexisting(fault) : fault));
}

function isNamed(file: string, project: Project): boolean {
  const { masters, recipes } = project;
  const references = masters
    .keysMentioning(path.posix.basename(file), ...BINDING_MARKERS)
    .flatMap((key) => project.referencesOf(key));
  return references.some((reference) => recipes.locate(reference).file === file);
}

/** A recipe that no config names can't break a sweep yet, so it is read only when it changes, and only for warnings. */
export function checkUnusedRecipes(touched: string[], head: Project): Diagnostic[] {
  // With recipes at the top of the project, any YAML file would be taken for a recipe.
  if (head.recipes.folders.some((folder) => head.changelogFile.startsWith(folder))) return [];
  const unused = touched.filter((file) => /\.ya?ml$/.test(file) && !isNamed(file, head));
  head.tree.prefetch(unused);
  return unused
    .flatMap((file) => {
      const bytes = head.tree.read(file);
      const { value: document, error: faults = [] } = bytes ? Document.read(file, bytes) : {};
      return document ? applyRules(RECIPE_FILE_RULES, document) : faults;
    })
    .map((diagnostic) => downgraded(diagnostic, { en: 'no config names this recipe', zh: '没有配置引用此配方' }));
}

/** The runners file and the settings, if the change touches them. What the base already had is marked so. */
export function checkSiteFiles(change: Change, all: boolean): Diagnostic[] {
  const [found = [], old = []] = [change.head, change.base].map((project) => {
    const rulesByFile: [string | undefined, Rule<Document>[]][] = [
      [project.runners.value && project.runnersFile, [checkClusterKeys, checkPunctuation]],
      [findSettingsFile(project.tree), [checkPunctuation]],
    ];
    return rulesByFile.flatMap(([file, rules]) => {
      const document = file !== undefined && (all || !isUntouched(file, change)) && project.document(file)?.value;
      return document ? applyRules(rules, document) : [];
    });
  });
  const had = new Set(all ? [] : old.map(({ subject }) => subject));
  return found.map((diagnostic) => (had.has(diagnostic.subject) ? asPreexisting(diagnostic) : diagnostic));
}
