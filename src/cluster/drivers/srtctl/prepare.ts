// The setting `srtctl.prepare`: a command of the team's that may edit a recipe before it is submitted.
import { canonical } from '../../../core/digest.ts';
import type { Bilingual } from '../../../core/diagnostic.ts';
import { containersIn } from '../../../project/image.ts';
import { RecipeFile } from '../../../project/recipes/recipe-file.ts';
import type { Recipe } from '../../../project/recipes/recipe.ts';
import { resourcesOf } from '../../../project/recipes/resources.ts';
import { notStarted, type LaunchExit } from '../../launch/exits.ts';
import { workspaceOf, type Assignment, type LaunchDir } from '../../launch/launch.ts';
import { cloneOf, recipeFileOf } from './paths.ts';

/** Runs in the project's folder, unlike the other set-up commands. */
export function prepareCommand({ plan, target }: Assignment, dir: LaunchDir): string[] | undefined {
  const { prepare } = target.srtctl ?? {};
  const inWorkspace = ['sh', '-c', 'cd "$0" && exec env "$@"', workspaceOf(dir, plan)];
  return prepare && [...inWorkspace, `SWEEPGATE_SRT_SLURM=${cloneOf(dir)}`, ...prepare, recipeFileOf(dir)];
}

/** What results are published under, and what was staged and planned for. */
const FIXED: (Bilingual & { of(recipe: Recipe): unknown })[] = [
  {
    en: 'images',
    zh: '镜像',
    of: (recipe) => [
      Object.fromEntries(containersIn(recipe).map(({ keys, name }) => [keys.join('.'), name])),
      recipe.get('srun_options', 'container-image'),
    ],
  },
  { en: 'model', zh: '模型', of: (recipe) => [recipe.get('model', 'path'), recipe.get('model', 'precision')] },
  { en: 'nodes or GPUs', zh: '节点数或 GPU 数', of: (recipe) => [resourcesOf(recipe).nodes, resourcesOf(recipe).gpus] },
];

const refused = (en: string, zh: string): LaunchExit =>
  notStarted(`\`srtctl.prepare\` ${en}`, `\`srtctl.prepare\` ${zh}`);

/** Why the text that the hook left may not be submitted in place of `planned`, if that is so. */
export function refusalOfPrepared(planned: Recipe, text: string): LaunchExit | undefined {
  const { value: file } = RecipeFile.read('recipe.yaml', new TextEncoder().encode(text));
  if (!file?.whole.get('model') || file.selectors.length > 0)
    return refused('did not leave a single recipe in valid YAML', '处理后的文件不是有效的单个 YAML 配方');
  const changed = FIXED.find((part) => canonical(part.of(planned)) !== canonical(part.of(file.whole)));
  return (
    changed &&
    refused(
      `changed the recipe's ${changed.en}, so the results would not be those of the planned row`,
      `更改了配方的${changed.zh}，结果将与计划的行不符`,
    )
  );
}
