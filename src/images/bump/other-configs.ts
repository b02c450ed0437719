import { InputError } from '../../core/failures.ts';
import type { Project } from '../../project/project.ts';

function recipeDigest({ recipes }: Project, reference: string): string | undefined {
  const resolution = recipes.resolve(reference, '');
  return resolution.state === 'found' ? resolution.recipe.digest : undefined;
}

/** Describes how the edits to `files` affect a config, if they do. */
function effectOn(key: string, before: Project, after: Project, files: ReadonlySet<string>): string | undefined {
  if (!before.masters.isSameIn(after.masters, key)) return 'takes its image from the same YAML anchor';
  const fileOf = (reference: string): string => before.recipes.locate(reference).file ?? '';
  const edited = before.referencesOf(key).filter((reference) => files.has(fileOf(reference)));
  const shared = edited.find((reference) => recipeDigest(before, reference) !== recipeDigest(after, reference));
  return shared === undefined ? undefined : `shares the recipe ${fileOf(shared)}`;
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
