import { concurrenciesOf, topologyOf, type SourcedRow } from '../../matrix/row.ts';
import type { Project } from '../../project/project.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';

/** One measurement: a row at one concurrency, with the content of its recipe. */
export interface Point {
  sourced: SourcedRow;
  conc: number;
  recipe: Recipe | undefined;
  /** Equal for points that measure the same thing, under whichever config key. */
  identity: string;
}

/** The recipe that a row's job runs, where it can be read. */
export function recipeOf({ located, row }: SourcedRow, { recipes }: Project): Recipe | undefined {
  const named = recipes.ofJob(located, row['eval-only']);
  const resolution = named && recipes.resolve(named.reference, row.framework);
  return resolution?.state === 'found' ? resolution.recipe : undefined;
}

export function prefetchRecipes(rows: SourcedRow[], { recipes }: Project): void {
  recipes.prefetch(rows.flatMap(({ located, row }) => recipes.ofJob(located, row['eval-only'])?.reference ?? []));
}

export function pointsOf(rows: SourcedRow[], project: Project): Point[] {
  prefetchRecipes(rows, project);
  return rows.flatMap((sourced) => {
    const recipe = recipeOf(sourced, project);
    const shared = `${recipe?.digest ?? ''} ${topologyOf(sourced.row)}`;
    return concurrenciesOf(sourced.row).map((conc) => ({ sourced, conc, recipe, identity: `${conc} ${shared}` }));
  });
}
