import type { Project } from '../config/project.ts';
import { referencesIn } from '../config/recipes.ts';
import { excused, type Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Change } from '../plan/change.ts';
import { asOld } from './configs.ts';
import { checkResidue } from './residue.ts';

const isUntouched = (file: string, { base, head }: Change): boolean => base.tree.stamp(file) === head.tree.stamp(file);

/** Whole files that can't be read. One that the change left alone is not held against it, unless `all`. */
export function unreadableFiles(faults: Diagnostic[], change: Change, all: boolean): Diagnostic[] {
  return faults.map((fault) => (!all && isUntouched(fault.place.file, change) ? asOld(fault) : fault));
}

function namedRecipes({ masters, recipes }: Project): Set<string | undefined> {
  return new Set(
    masters.keys.flatMap((key) => referencesIn(masters.node(key))).map((reference) => recipes.locate(reference).file),
  );
}

/** A recipe that no config names can't spoil a sweep yet, so it is read only when it changes, and only for warnings. */
export function checkUnusedRecipes(change: Change): Diagnostic[] {
  const { head } = change;
  const { folder } = head.recipes;
  // With recipes at the top of the project, any YAML file would pass for one.
  const recipes = head.changelogFile.startsWith(folder)
    ? []
    : head.tree.list(folder).filter((file) => /\.ya?ml$/.test(file));
  const touched = recipes.filter((file) => !isUntouched(file, change));
  const named = touched.length > 0 ? namedRecipes(head) : undefined;
  const unused = touched.filter((file) => !named?.has(file));
  head.tree.prefetch(unused);
  return unused
    .flatMap((file) => {
      const { value: document, faults = [] } = head.document(file) ?? {};
      return document ? [...document.repeatedKeys(), ...checkResidue(document)] : faults;
    })
    .map((diagnostic) => excused(diagnostic, { en: 'no config names this recipe', zh: '没有配置引用此配方' }));
}
