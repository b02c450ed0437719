import path from 'node:path';
import { InputError } from '../../../core/failures.ts';
import { toJson } from '../../../core/json.ts';
import { valueAt, type ValueMap } from '../../../core/values.ts';
import { recipeText } from '../../../matrix/recipes/text.ts';
import type { Patch } from '../../../project/configs/master.schema.ts';
import { targetOfPatch } from '../../../project/configs/own-files.ts';
import { normalImage } from '../../../project/image.ts';
import type { Recipe } from '../../../project/recipes/recipe.ts';
import type { Variables } from '../../../project/variables.ts';
import { containersOf } from '../../launch/images.ts';
import { treeOf, workspaceOf, type Assignment, type Launch, type LaunchDir } from '../../launch/launch.ts';
import { excludedNodes } from '../../slurm/sbatch.ts';
import { clusterFile, suitsPreflight } from './cluster-file.ts';
import { cloneOf, clusterFileOf, recipeFileOf } from './paths.ts';
import { prepareCommand } from './prepare.ts';
import { srtctlVariables } from './variables.ts';

export const NO_PREFLIGHT = '--no-preflight';

const defaultInstall = (arch: string): string[][] => [
  ['uv', 'venv', '.venv'],
  ['uv', 'pip', 'install', '--python', '.venv/bin/python', '-e', '.'],
  ['make', 'setup', `ARCH=${arch}`],
];

export const isForClone = (patch: Patch): boolean => targetOfPatch(patch) === 'srt-slurm';

/** In the recipe, because old revisions lack `default_sbatch_directives`, and a recipe's own list would replace that. */
function withExcludedNodes(recipe: Recipe, assignment: Assignment): Recipe {
  const nodes = excludedNodes(assignment);
  if (nodes.length === 0) return recipe;
  const { extra } = assignment.target.facts.slurm?.['srt-slurm'] ?? {};
  const theirs =
    recipe.get('sbatch_directives', 'exclude') ?? valueAt(extra as ValueMap, 'default_sbatch_directives', 'exclude');
  const all = typeof theirs === 'string' && theirs !== '' ? [theirs, ...nodes] : nodes;
  return recipe.with({ sbatch_directives: { exclude: all.join(',') } });
}

export function srtctlLaunch(assignment: Assignment, dir: LaunchDir, env: Variables): Launch {
  const { job, target, recipe } = assignment;
  const { runtime } = target;
  if (runtime !== 'enroot') {
    throw new InputError(
      `the \`srtctl\` driver starts containers only with enroot, but \`runtime\` is \`${runtime}\` for ${job.config}; ` +
        `set \`runtime: enroot\`, or give ${job.row.framework} another driver under \`frameworks\``,
    );
  }
  if (!target.srtctl)
    throw new InputError('the `srtctl` driver needs the setting `srtctl`, with a `repository` and a `revision`');
  if (!job.recipe || !recipe) {
    throw new InputError(
      `${job.name} has no srt-slurm recipe in this repository for the \`srtctl\` driver; ` +
        `give it an \`srt-recipe\` or a CONFIG_FILE, or give ${job.row.framework} another driver under \`frameworks\``,
    );
  }
  const written = recipe.text('model', 'container') ?? '';
  const image = containersOf(job, target, recipe).get(written) ?? written;
  if (normalImage(image) !== normalImage(job.row.image)) {
    throw new InputError(
      `${job.recipe.file} runs \`${image}\`, but the results of ${job.config} would be published as \`${job.row.image}\``,
    );
  }

  const { repository, args = [], install = defaultInstall(target.facts.arch ?? 'x86_64') } = target.srtctl;
  const revision = job.row['srt-revision'] ?? target.srtctl.revision;
  const clone = cloneOf(dir);
  const file = path.join(treeOf(dir), job.recipe.file);
  // Without a selector, srtctl would run a bundle's overrides, and not the base that was planned.
  const selector = job.recipe.selector ?? recipe.origin.variant?.block;
  const selected = selector === undefined ? file : `${file}:${selector}`;
  const patches = job.patches?.filter(isForClone) ?? [];
  const prepare = prepareCommand(assignment, dir);
  const launched = withExcludedNodes(recipe, assignment);
  // srtctl knows neither fragments nor `@fabric`, and the hook must get a single recipe that it may change.
  const hasOwnFile = launched.digest !== job.recipe.digest || prepare !== undefined;
  const tags = [target.cluster, job.row['model-prefix'], job.row.precision, job.row.framework, dir.tag].filter(Boolean);
  return {
    setup: [
      ['git', 'init', '--quiet'],
      ['git', 'fetch', '--quiet', '--depth=1', '--', repository, revision],
      ['git', 'checkout', '--quiet', '--detach', revision],
      ...patches.map(({ file: patch }) => ['git', 'apply', '--', path.join(workspaceOf(dir, assignment.plan), patch)]),
      ...install,
      ...(prepare ? [prepare] : []),
    ],
    // JSON is valid YAML, and its quotes stop a YAML 1.1 parser from reading `4:00:00` as a number.
    files: {
      [clusterFileOf(dir)]: toJson(clusterFile(assignment, dir, env)),
      ...(hasOwnFile && { [recipeFileOf(dir)]: recipeText(launched) }),
    },
    argv: [
      path.join(clone, '.venv/bin/srtctl'),
      'apply',
      '-f',
      hasOwnFile ? recipeFileOf(dir) : selected,
      '--tags',
      tags.join(','),
      ...(suitsPreflight(assignment) ? [] : [NO_PREFLIGHT]),
      ...args,
    ],
    cwd: clone,
    env: srtctlVariables(assignment, dir, env),
  };
}
