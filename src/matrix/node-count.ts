import { finding, type Diagnostic } from '../core/diagnostic.ts';
import { orThrow, valueUnless, type Result } from '../core/failures.ts';
import {
  isSingleNode,
  roleGpus,
  roleSettings,
  statesGpus,
  workersOf,
  writtenRoles,
  type LocatedEntry,
} from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Project } from '../project/project.ts';
import type { Recipe } from '../project/recipes/recipe.ts';
import { resourcesOf } from '../project/recipes/resources.ts';
import type { Runners } from '../project/runners/runners.ts';
import { factMissing, hardwareFault } from './hardware.ts';
import { filledIn, fillsRoles } from './recipes/fill.ts';
import { fillContextOf, referenceFaults, resolveRow } from './recipes/point-recipe.ts';
import type { SourcedRow } from './row.ts';

function nodeSize(named: NamedConfig, runners: Runners): Result<number> {
  const [size, ...others] = runners.nodeSizes(named.config.runner);
  if (size === undefined)
    return { error: [factMissing(named, ['gpus-per-node'], { en: 'the number of nodes', zh: '节点数' })] };
  if (others.length === 0) return { value: size };
  const sizes = [size, ...others].join(', ');
  const message = {
    en: `the clusters behind \`${named.config.runner}\` differ in \`gpus-per-node\` (${sizes}), so the number of nodes is unknown`,
    zh: `\`${named.config.runner}\` 对应的各集群 \`gpus-per-node\` 不一致（${sizes}），无法确定节点数`,
  };
  const hint = { en: 'name one cluster, as `cluster:<id>`', zh: '请以 `cluster:<id>` 指定一个集群' };
  return { error: [hardwareFault(named, [named.key, 'runner'], message, hint)] };
}

function nodesFromRoles(named: NamedConfig, located: LocatedEntry, runners: Runners): Result<number> {
  let nodes = 0;
  for (const [name, role] of writtenRoles(located.entry)) {
    const stated = roleSettings(role).findLast((setting) => setting.name === `${name.toUpperCase()}_NODES`);
    if (stated && !/^\d{1,6}$/.test(stated.value)) {
      const message = { en: `\`${stated.name}\` must be a whole number`, zh: `\`${stated.name}\` 必须是整数` };
      const place = named.document.place([...located.path, name, ...stated.path]);
      return { error: [finding('config/schema', place, message, { config: named.key })] };
    }
    if (stated) nodes += Number(stated.value);
    else if (roleGpus(role) > 0) {
      const size = nodeSize(named, runners);
      if (size.error) return size;
      nodes += Math.ceil(roleGpus(role) / size.value);
    }
  }
  return { value: Math.max(nodes, 1) };
}

/** A worker with `gpus-per-worker` fits one node, or fills whole ones. */
function unevenWorkers(named: NamedConfig, located: LocatedEntry, perNode: number): Diagnostic[] {
  return workersOf(located).flatMap(({ at, worker: { 'gpus-per-worker': gpus = 0 } }) => {
    if (gpus <= perNode || gpus % perNode === 0) return [];
    const message = {
      en: `a worker of ${gpus} GPUs spans nodes of ${perNode}, so \`gpus-per-worker\` must be a multiple of ${perNode}`,
      zh: `${gpus} 张 GPU 的 worker 要跨越多个 ${perNode} 卡节点，因此 \`gpus-per-worker\` 必须是 ${perNode} 的整数倍`,
    };
    return hardwareFault(named, [...at, 'gpus-per-worker'], message);
  });
}

/** For a row that decides its recipe's roles. `num-nodes` may repeat the result, but does not change it. */
function nodesWhenFilled({ row, config, located }: SourcedRow, recipe: Recipe, project: Project): Result<number> {
  const context = fillContextOf(project);
  const size = nodeSize(config, context.runners);
  if (size.error) return size;
  const { nodes = 1 } = resourcesOf(filledIn(recipe, row, context));
  const uneven = unevenWorkers(config, located, size.value);
  const stated = 'num-nodes' in located.entry && !row['eval-only'] ? located.entry['num-nodes'] : undefined;
  if (uneven.length > 0 || (stated ?? nodes) === nodes) return valueUnless(uneven, nodes);
  const message = {
    en: `\`num-nodes\` is ${stated}, but these workers and their recipe take ${nodes}; correct it or leave it out`,
    zh: `\`num-nodes\` 为 ${stated}，而这些 worker 及其配方需要 ${nodes} 个节点；请更正或删除`,
  };
  return { error: [hardwareFault(config, [...located.path, 'num-nodes'], message)] };
}

/** The nodes of a row's job: as packed for `gpus-per-worker`, else as stated, as its recipe asks, or as its roles need. */
export function nodeCount(sourced: SourcedRow, project: Project): Result<number> {
  const { config, located, row } = sourced;
  if (isSingleNode(located.entry)) return { value: 1 };
  const stated = located.entry['num-nodes'];
  if (stated !== undefined && !statesGpus(located)) return { value: stated };
  const { used, resolution, variants: [recipe] = [] } = resolveRow(sourced, project.recipes) ?? {};
  if (used && (resolution?.state === 'unreadable' || resolution?.state === 'no-variant'))
    return { error: referenceFaults(config, used, project.recipes) };
  if (recipe && fillsRoles(recipe, row)) return nodesWhenFilled(sourced, recipe, project);
  const nodes = stated ?? (recipe && resourcesOf(recipe).nodes);
  return nodes === undefined ? nodesFromRoles(config, located, orThrow(project.runners)) : { value: nodes };
}
