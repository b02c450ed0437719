import { distinctBy } from '../core/collections.ts';
import type { Place } from '../core/diagnostic.ts';
import { entriesOf, entrySettings } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { containersIn, isImageReference, isImageVariable, normalImage } from '../project/image.ts';
import type { Project } from '../project/project.ts';

/** An image that a config's jobs pull, and where it is written. */
export interface NamedImage {
  reference: string;
  /** Finding a line takes time, and most images have no fault. */
  placeOf: () => Place;
}

/** A config's own image, and every other one of its recipes. On a cluster that stages images, also those of its settings. */
export function imagesOfConfig({ key, config, document }: NamedConfig, project: Project): NamedImage[] {
  const entries = entriesOf(key, config);
  const isStaged = project.runners.value?.clusterFacts(config.runner).some(({ slurm }) => slurm?.squash);
  const ofSettings = (isStaged ? entries.flatMap(entrySettings) : [])
    .filter(({ name, value }) => isImageVariable(name) && isImageReference(value))
    .map(({ value, path }) => ({ reference: value, placeOf: () => document.place(path) }));
  const recipes = entries
    .flatMap((located) => project.recipes.ofEntry(config, located))
    .map((used) => project.recipes.resolve(used, config.framework))
    .flatMap((resolution) => (resolution.state === 'found' ? resolution.recipes : []));
  // `recipe/image` holds `model.container` to the config's image.
  const ofRecipes = [...new Set(recipes)].flatMap((recipe) =>
    containersIn(recipe)
      .filter(({ keys, name }) => keys[0] !== 'model' && isImageReference(name))
      .map(({ keys, name }) => ({ reference: name, placeOf: () => recipe.place(...keys) })),
  );
  const all = [{ reference: config.image, placeOf: () => document.place([key, 'image']) }, ...ofSettings, ...ofRecipes];
  return distinctBy(all, ({ reference }) => normalImage(reference));
}
