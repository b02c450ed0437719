import { FindingsError, InputError } from '../core/failures.ts';
import { suggestionTail } from '../core/suggest.ts';
import { pluralize } from '../core/wording.ts';
import { pointFaults } from '../matrix/recipes/faults.ts';
import { filledIn, onCluster, standalone } from '../matrix/recipes/fill.ts';
import {
  fillContextOf,
  prefetchRecipes,
  recipeOf,
  referenceFaults,
  resolveRow,
} from '../matrix/recipes/point-recipe.ts';
import { recipeText } from '../matrix/recipes/text.ts';
import type { Row } from '../matrix/row.schema.ts';
import type { SourcedRow } from '../matrix/row.ts';
import type { Context } from '../ports/context.ts';
import type { Recipe } from '../project/recipes/recipe.ts';
import { clusterLabel, type Runners } from '../project/runners/runners.ts';
import { jobName } from './jobs.ts';
import { matrix } from './matrix-command.ts';
import type { HeadOptions } from './open.ts';

export interface RecipeOptions extends HeadOptions {
  configKeys: string[];
  conc?: number[];
  /** The recipes of the default eval picks, in place of the benchmarks'. */
  evals?: boolean;
  /** Whose fabric and exporters are filled in. By default, the only cluster that the config's label reaches. */
  cluster?: string;
}

/** What one job would run. */
export interface JobRecipe {
  config: string;
  name: string;
  row: Row;
  cluster: string | undefined;
  recipe: Recipe;
}

function clusterOf({ row, config }: SourcedRow, runners: Runners, asked: string | undefined): string | undefined {
  const reached = runners.clustersOf(row.runner);
  if (asked === undefined) return reached.length === 1 ? reached[0] : undefined;
  if (reached.includes(asked)) return asked;
  throw new InputError(`${config.key} does not run on \`${asked}\`${suggestionTail(asked, reached)}`);
}

/** The recipe of each job of some configs, as the launcher would hand it to srt-slurm. */
export function jobRecipes(context: Context, options: RecipeOptions): JobRecipe[] {
  const { configKeys, conc, evals = false, head } = options;
  const { project, rows } = matrix(context, { configKeys, conc, head, noEvals: !evals, evalsOnly: evals });
  prefetchRecipes(rows, project);
  const broken = rows.flatMap((sourced) => {
    const { used } = resolveRow(sourced, project.recipes) ?? {};
    return used ? referenceFaults(sourced.config, used, project.recipes) : [];
  });
  const faults = [...broken, ...pointFaults(rows, project)];
  if (faults.length > 0) throw new FindingsError(faults);

  const fill = fillContextOf(project);
  const found = rows.flatMap((sourced): JobRecipe[] => {
    const { row, config } = sourced;
    const written = recipeOf(sourced, project);
    if (!written) return [];
    const cluster = clusterOf(sourced, fill.runners, options.cluster);
    const filled = filledIn(written, row, fill);
    const recipe = cluster === undefined ? filled : onCluster(filled, row, fill.runners.facts(clusterLabel(cluster)));
    return [{ config: config.key, name: jobName(sourced), row, cluster, recipe }];
  });
  if (found.length === 0) throw new InputError(`no selected point of ${configKeys.join(', ')} has an srt-slurm recipe`);
  if (found.length < rows.length)
    context.log.notice(`leaving out ${pluralize(rows.length - found.length, 'job')} without an srt-slurm recipe`);
  return found;
}

/** The document of `--format json`. */
export const recipesDocument = (found: JobRecipe[]): object => ({
  recipes: found.map(({ recipe, cluster = null, ...job }) => ({
    ...job,
    cluster,
    file: recipe.document.file,
    variant: recipe.origin.selector ?? null,
    shared: (recipe.origin.shared ?? []).map(({ document }) => document.file),
    recipe: standalone(recipe),
  })),
});

/** A YAML document for each job, under comments that say where it comes from. */
export function recipesText(found: JobRecipe[]): string {
  const documents = found.map(({ name, recipe }) => {
    const { document, selector, shared = [] } = recipe.origin;
    const own = selector === undefined ? document.file : `${document.file}:${selector}`;
    const comments = [name, own, ...shared.toReversed().map((block) => `over ${block.document.file}`)];
    return comments.map((line) => `# ${line}\n`).join('') + recipeText(recipe);
  });
  return documents.join('---\n').trimEnd();
}
