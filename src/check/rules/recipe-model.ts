import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import { clusterLabel } from '../../project/runners/runners.ts';
import { clustersRunningRecipes, type RecipeSubject } from './rule.ts';

/** Only under the `srtctl` driver are the aliases known, since a team's own launcher may add more. */
export function* checkRecipeModel(subject: RecipeSubject): Generator<Diagnostic> {
  const { recipe, project } = subject;
  const alias = recipe.text('model', 'path');
  if (alias === undefined || recipe.isFragment || /^(hf:|[/~.$])/.test(alias)) return;
  for (const id of clustersRunningRecipes(subject)) {
    const { slurm, models } = project.runners.value?.facts(clusterLabel(id ?? '')) ?? {};
    const paths = slurm?.['srt-slurm']?.['model-paths'];
    const known = Object.keys({ ...paths, ...models?.entries });
    if (!paths || known.includes(alias)) continue;
    const message = {
      en: `\`${id}\` has no model \`${alias}\` in its \`model-paths\`, so srtctl would refuse the job`,
      zh: `\`${id}\` 的 \`model-paths\` 中没有模型 \`${alias}\`，srtctl 会拒绝该任务`,
    };
    const details = { hint: suggestion(alias, known), subject: `${id} ${alias}` };
    yield finding('recipe/model', recipe.place('model', 'path'), message, details);
  }
}
