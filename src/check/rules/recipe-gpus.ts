import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { isSingleNode, roleGpus, statesGpus, writtenRoles } from '../../project/configs/entries.ts';
import { resourcesOf } from '../../project/recipes/resources.ts';
import type { RecipeSubject } from './rule.ts';

export function* checkRecipeGpus({
  document,
  located,
  recipe,
  used: { forEvals },
}: RecipeSubject): Generator<Diagnostic> {
  // A single-node variant is matched by its GPUs, and a fragment may have them filled in.
  if (isSingleNode(located.entry) || (recipe.isFragment && statesGpus(located))) return;
  const roles = writtenRoles(located.entry);
  const counted = roles.reduce((sum, [, role]) => sum + roleGpus(role), 0);
  const { gpus: used, gpusField } = resourcesOf(recipe);
  if (used === counted) return;
  const [place = document.place(located.path), ...others] = roles
    .filter(([, role]) => role['num-worker'] > 0)
    .map(([name]) => document.place([...located.path, name, 'tp']));
  const related = [recipe.place(...gpusField), ...others];
  if (used === undefined) {
    const message = {
      en: 'the GPU count was not checked, since the recipe does not state its workers',
      zh: '配方未写明 worker 的数量与规格，因此未检查 GPU 数',
    };
    yield finding('recipe/gpus', place, message, { severity: 'notice', related });
    return;
  }
  if (forEvals) {
    const message = {
      en: `this entry counts ${counted} GPUs, but its eval recipe uses ${used}; scores would be published for a topology that did not run`,
      zh: `此条目按 ${counted} 张 GPU 计算，而其评测配方使用 ${used} 张；分数会被记在并未实际运行的拓扑上`,
    };
    // `eval-srt-recipe` is not required to have its entry's size.
    const severity = 'eval-srt-recipe' in located.entry ? 'warning' : 'error';
    yield finding('recipe/gpus', place, message, { severity, related });
    return;
  }
  const factor = Number((Math.max(used, counted) / Math.min(used, counted)).toFixed(2));
  // A fixed-sequence result is divided by the GPUs in its file's name, and an agentic one by the entry's.
  const effect =
    located.scenario === 'fixed-seq-len'
      ? { en: 'results would be published under a topology that did not run', zh: '发布的结果会标成并未实际运行的拓扑' }
      : {
          en: `per-GPU figures would be ${factor}× too ${used > counted ? 'high' : 'low'}`,
          zh: `每 GPU 指标会${used > counted ? `虚高为实际的 ${factor} 倍` : `只有实际的 1/${factor}`}`,
        };
  const message = {
    en: `this entry counts ${counted} GPUs, but its recipe uses ${used}; ${effect.en}`,
    zh: `此条目按 ${counted} 张 GPU 计算，而其配方使用 ${used} 张；${effect.zh}`,
  };
  const hint = {
    en: 'an entry counts `num-worker` × `tp` × `pp` × `pcp-size` × `dwdp-size` for each role, or `num-worker` × `gpus-per-worker`; `tp` includes data parallelism',
    zh: '条目中每个角色按 `num-worker` × `tp` × `pp` × `pcp-size` × `dwdp-size`（或 `num-worker` × `gpus-per-worker`）计数，`tp` 包含数据并行',
  };
  yield finding('recipe/gpus', place, message, { hint, related });
}
