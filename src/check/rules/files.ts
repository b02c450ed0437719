import path from 'node:path';
import { downgraded, type Diagnostic } from '../../core/diagnostic.ts';
import type { Change } from '../../plan/change.ts';
import type { Project } from '../../project/project.ts';
import { BINDING_MARKERS } from '../../project/recipes/recipes.ts';
import { Document } from '../../yaml/document.ts';
import { asPreexisting } from '../check-configs.ts';
import { applyRules } from './rule.ts';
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
