import { cached } from '../../core/collections.ts';
import { isError, type Edit } from '../../core/diagnostic.ts';
import { FindingsError, InputError, orThrow } from '../../core/failures.ts';
import { ownValue } from '../../core/values.ts';
import { expandEntry } from '../../matrix/expand.ts';
import { pointFaults } from '../../matrix/recipes/faults.ts';
import { recipeOf } from '../../matrix/recipes/point-recipe.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import { isImageAlias, normalImage, parseImage, RECIPE_IMAGE_FIELDS } from '../../project/image.ts';
import type { Project } from '../../project/project.ts';
import { engineOfFramework } from '../../project/recipes/engines.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { Document } from '../../yaml/document.ts';
import { replaceScalar } from '../../yaml/edit.ts';
import type { Path } from '../../yaml/nodes.ts';
import { parseRelease } from '../release.ts';

/** A config, and the image that it is to get. */
export interface BumpTarget extends NamedConfig {
  image: string;
}

/** One value that a bump rewrites. */
export interface Replacement {
  document: Document;
  edit: Edit;
  line: number;
  field: string;
  from: string;
  to: string;
}

/** What `identity.frameworks` calls an engine, where that is not its name in the config's `framework`. */
const ENGINE_NAMES: Record<string, string[]> = { trtllm: ['tensorrt_llm', 'trtllm'] };

function engineFields(framework: string): string[][] {
  const engine = engineOfFramework(framework);
  return (ownValue(ENGINE_NAMES, engine) ?? [engine]).map((name) => ['identity', 'frameworks', name]);
}

/** Undefined unless the tag is a release of the engine. Dynamo's runtime images are tagged with Dynamo's version. */
function engineVersion(reference: string): string | undefined {
  const { value: image } = parseImage(reference);
  return image?.repository.includes('dynamo') ? undefined : parseRelease(image?.tag ?? '')?.version;
}

/** A recipe's `#` or `/` after the host is kept, since whatever reads that field may need the one or the other. */
function speltLike(old: string, reference: string): string {
  const separator = old.includes('#') ? '#' : '/';
  return reference.replace(/[/#]/, parseImage(reference).value?.explicitRegistry ? separator : '/');
}

function replacement(document: Document, path: Path, field: string, from: string, to: string): Replacement[] {
  if (from === to) return [];
  const edit = replaceScalar(document, path, to);
  if (edit) return [{ document, edit, line: document.source.place(edit.start).line, field, from, to }];
  throw new InputError(
    `${document.file}:${document.place(path).line}: \`${field}\` is not a plain or quoted value, so it can't be replaced in place; write it on one line`,
  );
}

/** The recipes that a config's points run. Throws if that is unclear for a single-node point. */
function recipesOf(named: BumpTarget, project: Project, notes: string[]): Recipe[] {
  const { key, config, document } = named;
  const { recipes } = project;
  recipes.prefetch(project.referencesOf(key));
  return entriesOf(key, config).flatMap((located) =>
    recipes.ofEntry(config, located).flatMap((used) => {
      const resolution = recipes.resolve(used, config.framework);
      if (resolution.state === 'found') {
        if (used.bundleMeans !== 'matching-variant') return resolution.recipes;
        const rows = orThrow(expandEntry(project, named, located));
        const matched = rows.flatMap((sourced) => recipeOf(sourced, project) ?? []);
        if (matched.length < rows.length) throw new FindingsError(pointFaults(rows, project));
        return matched;
      }
      const faults = recipes.faults(used, resolution, document);
      if (faults.some(isError)) throw new FindingsError(faults);
      const why = resolution.state === 'foreign' ? "is not srt-slurm's" : 'is not in this repository';
      notes.push(`the recipe ${used.written} ${why}; change its image yourself`);
      return [];
    }),
  );
}

function recipeReplacements(recipe: Recipe, { config, image }: BumpTarget, notes: string[]): Replacement[] {
  const set = (keys: string[], from: string, to: string): Replacement[] =>
    replacement(recipe.document, recipe.pathOf(keys), keys.join('.'), from, to);
  const leave = (keys: string[], why: string): [] => {
    const { file, line } = recipe.place(...keys);
    notes.push(`${file}:${line}: \`${keys.join('.')}\` stays \`${recipe.text(...keys)}\`: ${why}`);
    return [];
  };
  const images = RECIPE_IMAGE_FIELDS.flatMap((keys) => {
    const old = recipe.text(...keys);
    if (old === undefined || recipe.isFragment || normalImage(old) === normalImage(image)) return [];
    if (isImageAlias(old)) return leave(keys, 'the cluster maps that alias to an image');
    return set(keys, old, speltLike(old, image));
  });
  const version = engineVersion(image);
  const sameTag = parseImage(image).value?.tag === parseImage(config.image).value?.tag;
  const versions = engineFields(config.framework).flatMap((keys) => {
    const old = recipe.text(...keys);
    if (old === undefined || sameTag) return [];
    if (recipe.isFragment) return leave(keys, 'a bump does not edit fragments');
    if (version === undefined) return leave(keys, "the new tag does not give the engine's version");
    return set(keys, old, version);
  });
  return [...images, ...versions];
}

/** The edits that give these configs their new images, and notes on what a person must still change. */
export function replacementsFor(
  project: Project,
  targets: BumpTarget[],
): { replacements: Replacement[]; notes: string[] } {
  const notes: string[] = [];
  const all = targets.flatMap((target) => [
    ...replacement(target.document, [target.key, 'image'], 'image', target.config.image, target.image),
    ...recipesOf(target, project, notes).flatMap((recipe) => recipeReplacements(recipe, target, notes)),
  ]);
  // Entries, variants and aliases lead to one value many times.
  const distinct = new Map<string, Replacement>();
  for (const one of all) {
    const where = `${one.document.file}:${one.edit.start}`;
    const { to } = cached(distinct, where, () => one);
    if (to !== one.to)
      throw new InputError(
        `${one.document.file}:${one.line}: \`${one.field}\` is shared, and can't be both \`${to}\` and \`${one.to}\``,
      );
  }
  return { replacements: [...distinct.values()], notes: [...new Set(notes)] };
}
