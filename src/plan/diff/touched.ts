import path from 'node:path';
import { canonical } from '../../core/digest.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import { isAtOrBelow, namedFiles, OWN_FILE_FIELDS } from '../../project/configs/own-files.ts';
import { servePaths } from '../../project/configs/serve.ts';
import type { Project } from '../../project/project.ts';
import { BINDING_MARKERS } from '../../project/recipes/recipes.ts';
import { strayRunners } from '../../project/runners/partitions.ts';
import { keysWithScriptAmong, kindOfEntry, scriptCandidates } from '../../project/scripts.ts';
import { childOf } from '../../yaml/nodes.ts';
import type { Change } from '../change.ts';
import { changedFiles, stampIn } from '../inputs/project.ts';

function runnerFacts({ runners: { value: runners } }: Project, label: string): string {
  if (!runners) return '';
  const partitions = runners.clustersOf(label).map((id) => strayRunners(runners, id));
  const facts = [runners.facts(label), ...runners.clusterFacts(label), partitions];
  return canonical([Boolean(runners.names(label)), runners.nodeSizes(label), facts]);
}

/** The files in either revision's recipe folders that differ, by their paths in the head. */
export function touchedRecipes({ base, head }: Change): string[] {
  const inFolders = ({ tree, recipes, root }: Project): string[] =>
    recipes.folders
      .flatMap((folder) => tree.list(folder))
      .map((file) => (root === '.' ? file : file.slice(root.length + 1)));
  const pathIn = ({ root }: Project, name: string): string => (root === '.' ? name : `${root}/${name}`);
  return [...new Set([base, head].flatMap(inFolders))]
    .filter((name) => stampIn(base, name) !== stampIn(head, name))
    .map((name) => pathIn(head, name));
}

function isRewritten(key: string, { base: { masters: before }, head: { masters: after } }: Change): boolean {
  if (before.definitions(key) !== after.definitions(key)) return true;
  if (before.block(key)?.hasSameText(after.block(key))) return false;
  return !before.isSameIn(after, key) || before.repeats(key) !== after.repeats(key);
}

/** The recipe files of a config that differ between the revisions. `touched` are those of `touchedRecipes`. */
export function changedRecipesOf(key: string, { base, head }: Change, touched: string[]): string[] {
  const references = head.referencesOf(key);
  const changed = references.filter((reference) => base.recipes.stamp(reference) !== head.recipes.stamp(reference));
  const files = changed.flatMap((reference) => head.recipes.locate(reference).file ?? []);
  if (files.length > 0 || touched.length === 0 || !head.masters.config(key).error) return [...new Set(files)];
  // A config that can't be read may name a recipe in a way that was not understood.
  const text = head.masters.textOf(key);
  return touched.filter((file) => namesFile(text, path.posix.relative(head.root, file)));
}

/** Whether a text has a recipe's name and its folder below the recipe root, together or apart as with `srt-recipe-dir`. */
export function namesFile(text: string, file: string): boolean {
  const { dir, base } = path.posix.parse(file);
  const folder = dir.split(/(?:^|\/)(?:srt-slurm-)?recipes(?:\/|$)/).at(-1) ?? '';
  return text.includes(base) && text.includes(folder);
}

/** The configs of the head that a changed file belongs to, or did belong to. */
function ownersOfChangedFiles(change: Change): Set<string> {
  const { masters, settings } = change.head;
  // `serve` must have a `client`, which is the rarer word.
  const naming = masters
    .keysMentioning(...OWN_FILE_FIELDS, 'client')
    .filter((key) => [...OWN_FILE_FIELDS, 'serve'].some((field) => childOf(masters.node(key), field)));
  const changed = changedFiles(change);
  const isChanged = (own: string): boolean => changed.some((file) => isAtOrBelow(file, own));
  const owners = [...naming, ...keysWithScriptAmong(changed, masters, settings)].filter((key) => {
    const config = masters.config(key).value?.config;
    if (!config) return false;
    const scripts = entriesOf(key, config).flatMap((located) =>
      scriptCandidates(kindOfEntry(key, config, located), settings),
    );
    const isServed = servePaths(config.serve).some((file) => changed.includes(file));
    return isServed || [...new Set([...scripts, ...namedFiles(config)])].some(isChanged);
  });
  return new Set(owners);
}

/** The configs whose text, recipes, own files or runner facts differ between the revisions: the head's in order, then those that are gone. */
export function touchedKeys(change: Change, recipes = touchedRecipes(change)): string[] {
  const { base, head } = change;
  // A runners file that can't be read is one finding, not a change to every config.
  const sameRunners =
    base.tree.stamp(base.runnersFile) === head.tree.stamp(head.runnersFile) || head.runners.error !== undefined;
  // With `../`, a reference can lead out of the recipe folder.
  const suspects = new Set(
    head.masters.keysMentioning('../', ...BINDING_MARKERS, ...recipes.map((name) => path.posix.basename(name))),
  );
  const owners = ownersOfChangedFiles(change);
  const touched = head.masters.keys.filter((key) => {
    if (owners.has(key) || isRewritten(key, change)) return true;
    const runner = sameRunners ? undefined : head.masters.fieldText(key, 'runner');
    if (runner !== undefined && runnerFacts(base, runner) !== runnerFacts(head, runner)) return true;
    return suspects.has(key) && changedRecipesOf(key, change, recipes).length > 0;
  });
  return [...touched, ...base.masters.keys.filter((key) => !head.masters.has(key))];
}
