import { prefetchRecipes, resolveRow } from '../../matrix/recipes/point-recipe.ts';
import { concurrenciesOf, type SourcedRow } from '../../matrix/row.ts';
import type { Project } from '../../project/project.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { kindOf, pointDigest, type PointSource } from '../inputs/compare.ts';
import type { Input } from '../inputs/inputs.ts';
import { inputsOf } from '../inputs/project.ts';

/** One measurement: a row at one concurrency, with the content of its recipe and of its config's own files. */
export interface Point {
  sourced: SourcedRow;
  conc: number;
  recipe: Recipe | undefined;
  own: Input[];
  /** Equal for points that measure the same thing, under whichever config key. */
  identity: string;
}

export function sourceOf({ row, config: { key, config } }: SourcedRow, recipe: PointSource['recipe']): PointSource {
  return { config: key, row, recipe, files: config.files, patches: config.patches };
}

export function pointsOf(rows: SourcedRow[], project: Project): Point[] {
  prefetchRecipes(rows, project);
  const inputs = inputsOf(project);
  return rows.flatMap((sourced) => {
    const { resolution, variants: [only, ...others] = [] } = resolveRow(sourced, project.recipes) ?? {};
    // If it is unclear which variant a point runs, any change to the file may be a change to the point.
    const recipe = resolution?.state === 'found' && (!only || others.length > 0) ? resolution.file.whole : only;
    const source = sourceOf(sourced, recipe);
    const [own, digest] = [inputs.own(kindOf(source), source), pointDigest(source, inputs)];
    return concurrenciesOf(sourced.row).map((conc) => ({ sourced, conc, recipe, own, identity: `${conc} ${digest}` }));
  });
}
