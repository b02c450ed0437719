import { prefetchRecipes, resolveRow } from '../../matrix/recipes/point-recipe.ts';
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

export function pointsOf(rows: SourcedRow[], project: Project): Point[] {
  prefetchRecipes(rows, project);
  return rows.flatMap((sourced) => {
    const { resolution, variants: [only, ...others] = [] } = resolveRow(sourced, project.recipes) ?? {};
    // If it is unclear which variant a point runs, any change to the file may be a change to the point.
    const recipe = resolution?.state === 'found' && (!only || others.length > 0) ? resolution.file.whole : only;
    const shared = `${recipe?.digest ?? ''} ${topologyOf(sourced.row)}`;
    return concurrenciesOf(sourced.row).map((conc) => ({ sourced, conc, recipe, identity: `${conc} ${shared}` }));
  });
}
