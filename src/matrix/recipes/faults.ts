import { groupBy } from '../../core/collections.ts';
import { distinctFindings, type Diagnostic } from '../../core/diagnostic.ts';
import { orThrow } from '../../core/failures.ts';
import type { Project } from '../../project/project.ts';
import type { SourcedRow } from '../row.ts';
import { recipeFabricFaults } from './fabric-faults.ts';
import { fragmentFaults, roleFaults } from './fragment-faults.ts';
import { recipeOf, resolveRow } from './point-recipe.ts';
import { variantFaults } from './variant-faults.ts';

/** Why the launcher would refuse these rows for their recipes, where the references themselves are sound. */
export function pointFaults(rows: SourcedRow[], project: Project): Diagnostic[] {
  const byReference = groupBy(rows, ({ config, located, row }) =>
    project.recipes.ofJob(config.config, located, row['eval-only'])?.path.join('\n'),
  );
  const faults = [...byReference.values()].flatMap((group) => {
    const [{ config, located }] = group;
    const { used, resolution } = resolveRow(group[0], project.recipes) ?? {};
    if (!used || resolution?.state !== 'found') return [];
    const runners = orThrow(project.runners);
    const byRecipe = [...groupBy(group, (sourced) => recipeOf(sourced, project))];
    const found = [
      ...(used.shared ? fragmentFaults(resolution.file, located) : []),
      ...variantFaults(group, project.recipes),
      ...byRecipe.flatMap(([recipe, [first]]) =>
        recipe ? [...roleFaults(recipe, first), ...recipeFabricFaults(recipe, config.config.runner, runners)] : [],
      ),
    ];
    return found.map((fault) => ({ ...fault, config: config.key, recipe: used.written }));
  });
  return distinctFindings(faults);
}

/** Rows with fragments are planned only if every one of them can be filled in. */
export const fragmentRowFaults = (rows: SourcedRow[], project: Project): Diagnostic[] =>
  pointFaults(
    rows.filter(({ config }) => config.config['srt-recipe-dir'] !== undefined),
    project,
  );
