import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { pluralize } from '../../core/wording.ts';
import { isSingleNode, statesGpus } from '../../project/configs/entries.ts';
import { countIn, DEFAULT_GPUS_PER_NODE, isSchema2, packedNodes, rolesOf } from '../../project/recipes/resources.ts';
import type { RecipeSubject } from './rule.ts';

const PER_NODE = ['resources', 'gpus_per_node'];

export function* checkRecipeNodeSize({ config, recipe, project }: RecipeSubject): Generator<Diagnostic> {
  const [asked = 0, has] = [countIn(recipe.get(...PER_NODE)), project.runners.value?.usableNodeSize(config.runner)];
  if (has === undefined || asked <= has) return;
  const message = {
    en: `this recipe asks for ${asked} GPUs on each node, but a node of \`${config.runner}\` has ${has}, so the job could never start`,
    zh: `此配方要求每个节点有 ${asked} 张 GPU，而 \`${config.runner}\` 的节点只有 ${has} 张，任务始终无法启动`,
  };
  yield finding('recipe/nodes', recipe.place(...PER_NODE), message, { subject: `node of ${asked}` });
}

/** srtctl places the workers of all roles on the nodes of all roles, one after another. */
export function* checkRecipeWorkersFit({ located, recipe }: RecipeSubject): Generator<Diagnostic> {
  const perNode = countIn(recipe.get(...PER_NODE)) ?? (isSchema2(recipe) ? undefined : DEFAULT_GPUS_PER_NODE);
  // For one node, `runner/hardware` says so of the entry.
  if (!perNode || isSingleNode(located.entry) || (recipe.isFragment && statesGpus(located))) return;
  // With this switch, srtctl works out the number of nodes itself.
  if (recipe.leavesNamed('allow_prefill_decode_colocation').some(({ value }) => value === true)) return;
  const roles = rolesOf(recipe);
  const sizes = roles.flatMap(({ workers, gpusPerWorker }): [number, number][] =>
    workers && gpusPerWorker ? [[workers, gpusPerWorker]] : [],
  );
  const needed = packedNodes(sizes, perNode, recipe.get('resources', 'spread_workers') === true);
  const nodes = roles.reduce((sum, role) => sum + (role.nodes ?? (role.workers ? NaN : 0)), 0);
  if (!(nodes > 0 && needed > nodes)) return;
  const widest = roles.find((role) => (role.workers ?? 0) * (role.gpusPerWorker ?? 0) > (role.nodes ?? 0) * perNode);
  const message = {
    en: `these workers need ${pluralize(needed, 'node')} of ${perNode} GPUs, but the recipe asks for ${nodes}; the job would fail after taking its nodes`,
    zh: `这些 worker 需要 ${needed} 个 ${perNode} 卡节点，而配方只申请了 ${nodes} 个；任务会在占用节点之后失败`,
  };
  const place = recipe.place(...((widest ?? roles[0])?.fields[2] ?? []));
  yield finding('recipe/nodes', place, message, { related: [recipe.place(...PER_NODE)], subject: 'workers' });
}
