import { without } from '../../core/collections.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { digestOf } from '../../core/digest.ts';
import { orThrow } from '../../core/failures.ts';
import { isMap, mergeOver, valueAt, type Value } from '../../core/values.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import type { Project } from '../../project/project.ts';
import type { EntryRecipe } from '../../project/recipes/bindings/binding.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { Recipes, Resolution } from '../../project/recipes/recipes.ts';
import { isMultiNode, type SourcedRow } from '../row.ts';
import { filledIn, standalone, type FillContext } from './fill.ts';
import { matchingVariants } from './match.ts';

/** How a row's reference came out. `variants` are those that match the row, of which a job needs exactly one. */
export interface RowRecipe {
  used: EntryRecipe;
  resolution: Resolution;
  variants: Recipe[];
}

/** Undefined for a row that names no recipe. */
export function resolveRow({ config, located, row }: SourcedRow, recipes: Recipes): RowRecipe | undefined {
  const used = recipes.ofJob(config.config, located, row['eval-only']);
  if (!used) return undefined;
  const resolution = recipes.resolve(used, row.framework);
  const all = resolution.state === 'found' ? resolution.recipes : [];
  const isMatched = used.bundleMeans === 'matching-variant' && !isMultiNode(row);
  return { used, resolution, variants: isMatched ? matchingVariants(all, row) : all };
}

/** The recipe that a row's job runs, where it can be told. A fragment is over its shared blocks, but not filled in. */
export function recipeOf(sourced: SourcedRow, { recipes }: Project): Recipe | undefined {
  const { variants = [] } = resolveRow(sourced, recipes) ?? {};
  return variants.length === 1 ? variants[0] : undefined;
}

export function prefetchRecipes(rows: SourcedRow[], { recipes }: Project): void {
  const uses = rows.flatMap(
    ({ config, located, row }) => recipes.ofJob(config.config, located, row['eval-only']) ?? [],
  );
  recipes.prefetch(
    uses.flatMap(({ reference, shared = [] }) => [reference, ...shared.map((block) => block.reference)]),
  );
}

export const fillContextOf = (project: Project): FillContext => ({
  runners: orThrow(project.runners),
  settings: project.settings,
});

/** Left out of a fingerprint, so that it is the same at every concurrency. */
const PER_POINT = { name: null, benchmark: { concurrencies: null, env: { CONC: null, CONC_LIST: null } } };

/** InferenceX's `recipe-fingerprint`, of a row as `--no-evals` gives it. For a fragment it covers the recipe too. */
export function fingerprintOf(sourced: SourcedRow, project: Project): string {
  const row = without(sourced.row, 'conc', 'exp-name');
  const recipe = sourced.config.config['srt-recipe-dir'] === undefined ? undefined : recipeOf(sourced, project);
  if (!recipe) return digestOf(row);
  const filled = standalone(filledIn(recipe, sourced.row, fillContextOf(project)));
  return digestOf({ row, recipe: [mergeOver(filled, PER_POINT)] });
}

/** The variables that a recipe gives its engine. */
export function engineEnvironment(recipe: Recipe | undefined): Value {
  const roles = recipe?.get('roles');
  const ofRoles = Object.entries(isMap(roles) ? roles : {}).map(([name, role]): [string, Value] => [
    name,
    valueAt(role, 'env') ?? {},
  ]);
  return [recipe?.get('environment') ?? {}, Object.fromEntries(ofRoles)];
}

/** Why a reference gives no recipe. A fault in a recipe's YAML belongs to no one config. */
export function referenceFaults(
  { key, config, document }: NamedConfig,
  used: EntryRecipe,
  recipes: Recipes,
): Diagnostic[] {
  const resolution = recipes.resolve(used, config.framework);
  if (resolution.state === 'found') return [];
  const faults = recipes.faults(used, resolution, document);
  return resolution.state === 'unreadable' ? faults : faults.map((fault) => ({ ...fault, config: key }));
}
