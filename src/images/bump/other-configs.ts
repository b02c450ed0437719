import { InputError } from '../../core/failures.ts';
import { expandEntry } from '../../matrix/expand.ts';
import { pointsOf } from '../../plan/diff/points.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import type { Project } from '../../project/project.ts';

/** What a config takes from a file: its points' variants, or where those can't be told, all of the file. */
function takenFrom(file: string, key: string, project: Project): string {
  const { recipes } = project;
  const named = project.masters.config(key).value;
  const digests = (named ? entriesOf(key, named.config) : []).flatMap((located) => {
    const uses = named ? recipes.ofEntry(named.config, located) : [];
    return uses
      .filter(({ reference }) => recipes.locate(reference).file === file)
      .flatMap((used) => {
        const resolution = recipes.resolve(used, '');
        if (resolution.state !== 'found') return [];
        const { value: rows } =
          named && used.bundleMeans === 'matching-variant' ? expandEntry(project, named, located) : {};
        const taken = rows ? pointsOf(rows, project).map(({ recipe }) => recipe) : resolution.recipes;
        return taken.map((recipe) => recipe?.digest);
      });
  });
  return named ? digests.join() : (project.tree.stamp(file) ?? '');
}

/** Describes how the edits to `files` affect a config, if they do. */
function effectOn(key: string, before: Project, after: Project, files: ReadonlySet<string>): string | undefined {
  if (!before.masters.isSameIn(after.masters, key)) return 'takes its image from the same YAML anchor';
  const own = before.referencesOf(key).flatMap((reference) => before.recipes.locate(reference).file ?? []);
  const shared = own.find((file) => files.has(file) && takenFrom(file, key, before) !== takenFrom(file, key, after));
  return shared === undefined ? undefined : `shares the recipe ${shared}`;
}

/** Refuses a bump of `keys` that would also change what another config runs. */
export function assertNoOtherConfigChanges(keys: string[], before: Project, after: Project, files: Set<string>): void {
  const affected = before.masters.keys.flatMap((key) => {
    const how = keys.includes(key) ? undefined : effectOn(key, before, after, files);
    return how === undefined ? [] : [{ key, how }];
  });
  if (affected.length === 0) return;
  const together = [...keys, ...affected.map(({ key }) => key)].join(' ');
  throw new InputError(
    [
      'this bump would also change configs that it does not name:',
      ...affected.map(({ key, how }) => `  ${key} ${how}`),
      `give each its own copy, or bump them together: sweepgate bump ${together} ...`,
    ].join('\n'),
  );
}
