import path from 'node:path';
import { canonical } from '../../core/digest.ts';
import type { Project } from '../../project/project.ts';
import type { Change } from '../change.ts';

function runnerFacts({ runners: { value: runners } }: Project, label: string): string {
  if (!runners) return '';
  const facts = [runners.facts(label), ...runners.clusterFacts(label)];
  return canonical([Boolean(runners.names(label)), runners.nodeSizes(label), facts]);
}

/** The files in either revision's recipe folder that differ, from that folder. */
export function touchedRecipes({ base, head }: Change): string[] {
  const inFolder = ({ tree, recipes: { folder } }: Project): string[] =>
    tree.list(folder).map((file) => file.slice(folder.length));
  const stamp = ({ tree, recipes }: Project, name: string): string | undefined => tree.stamp(recipes.folder + name);
  return [...new Set([base, head].flatMap(inFolder))].filter((name) => stamp(base, name) !== stamp(head, name));
}

function isRewritten(key: string, { base: { masters: before }, head: { masters: after } }: Change): boolean {
  if (before.definitions(key) !== after.definitions(key)) return true;
  if (before.block(key)?.hasSameText(after.block(key))) return false;
  return !before.isSameIn(after, key) || before.repeats(key) !== after.repeats(key);
}

/** The configs whose text, recipes or runner facts differ between the revisions: the head's in order, then those that are gone. */
export function touchedKeys(change: Change, recipes = touchedRecipes(change)): string[] {
  const { base, head } = change;
  // A runners file that can't be read is one finding, not a change to every config.
  const sameRunners =
    base.tree.stamp(base.runnersFile) === head.tree.stamp(head.runnersFile) || head.runners.error !== undefined;
  // With `../`, a reference can lead out of the recipe folder.
  const suspects = new Set(head.masters.keysMentioning('../', ...recipes.map((name) => path.posix.basename(name))));
  const touched = head.masters.keys.filter((key) => {
    if (isRewritten(key, change)) return true;
    const runner = sameRunners ? undefined : head.masters.fieldText(key, 'runner');
    if (runner !== undefined && runnerFacts(base, runner) !== runnerFacts(head, runner)) return true;
    const references = suspects.has(key) ? head.referencesOf(key) : [];
    return references.some((reference) => base.recipes.stamp(reference) !== head.recipes.stamp(reference));
  });
  return [...touched, ...base.masters.keys.filter((key) => !head.masters.has(key))];
}
