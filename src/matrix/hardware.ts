import { finding, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import {
  isSingleNode,
  roleGpus,
  roleSettings,
  rowRoles,
  workerGpus,
  writtenRoles,
  type LocatedEntry,
} from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Recipes } from '../project/recipes/recipes.ts';
import { resourcesOf } from '../project/recipes/resources.ts';
import type { Runners } from '../project/runners/runners.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Path } from '../yaml/nodes.ts';

function fault({ key, document }: NamedConfig, path: Path, message: Bilingual, hint?: Bilingual): Diagnostic {
  return finding('runner/hardware', document.place(path), message, { config: key, hint });
}

function factMissing(named: NamedConfig, facts: string[], purpose: Bilingual): Diagnostic {
  const { runner } = named.config;
  const quoted = facts.map((fact) => `\`${fact}\``);
  const message = {
    en: `${purpose.en} can't be worked out without ${quoted.join(' and ')} for \`${runner}\``,
    zh: `\`${runner}\` 缺少 ${quoted.join(' 和 ')}，无法算出${purpose.zh}`,
  };
  const hint = {
    en: 'add the facts to runners.yaml, under `hardware` or `clusters`',
    zh: '请在 runners.yaml 的 `hardware` 或 `clusters` 下补上这些信息',
  };
  return fault(named, [named.key, 'runner'], message, hint);
}

export function tooWide(named: NamedConfig, { path }: LocatedEntry, gpus: number, perNode: number): Diagnostic {
  const { runner } = named.config;
  const message = {
    en: `this worker needs ${gpus} GPUs, but a node of \`${runner}\` has ${perNode}, so the job could never start`,
    zh: `此 worker 需要 ${gpus} 张 GPU，而 \`${runner}\` 的节点只有 ${perNode} 张，任务永远无法启动`,
  };
  const hint = {
    en: 'a worker uses `tp` × `pp` × `pcp-size` GPUs; lower them, or use a multi-node config',
    zh: '每个 worker 使用 `tp` × `pp` × `pcp-size` 张 GPU；请调低，或改用多节点配置',
  };
  return fault(named, [...path, 'tp'], message, hint);
}

/** A number as the decimal fraction that was typed, since 0.8 in binary would put the floor off by one. */
function fraction(value: number): [numerator: bigint, denominator: bigint] {
  const [mantissa = '', exponent = '0'] = value.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  return [BigInt(digits), 10n ** BigInt(digits.length - 1 - Number(exponent))];
}

/** `total-cpu-dram-gb`: a worker's share of the host memory that offloading may use. */
export function dramBudget(
  named: NamedConfig,
  located: LocatedEntry,
  utilization: number,
  runners: Runners,
  { rows }: Settings,
): Result<number> {
  const facts = runners.facts(named.config.runner);
  const { 'gpus-per-node': perNode, 'available-cpu-dram-mib': available } = facts;
  if (perNode === undefined || available === undefined) {
    const lacking = (['gpus-per-node', 'available-cpu-dram-mib'] as const).filter((fact) => facts[fact] === undefined);
    return { error: [factMissing(named, lacking, { en: 'the memory for offloading', zh: '卸载可用的内存' })] };
  }
  const { entry } = located;
  const gpus = workerGpus(isSingleNode(entry) ? entry : rowRoles(entry).prefill);
  if (isSingleNode(entry) && gpus > perNode) return { error: [tooWide(named, located, gpus, perNode)] };
  if (!isSingleNode(entry) && perNode % gpus !== 0 && gpus % perNode !== 0) {
    const message = {
      en: `a worker of ${gpus} GPUs neither divides a node of ${perNode} evenly nor fills whole nodes, so its share of memory is undefined`,
      zh: `${gpus} 张 GPU 的 worker 既不能均分 ${perNode} 卡节点，也不能占满整数个节点，无法确定其内存份额`,
    };
    return { error: [fault(named, [...located.path, entry.worker ? 'worker' : 'prefill', 'tp'], message)] };
  }
  const [numerator, denominator] = fraction(utilization);
  const bytes = BigInt(Math.min(available, rows['max-dram-mib'])) * 2n ** 20n;
  const budget = (bytes * numerator * BigInt(Math.min(gpus, perNode))) / (denominator * BigInt(perNode) * 10n ** 9n);
  return { value: Number(budget) };
}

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
  return { error: [fault(named, [named.key, 'runner'], message, hint)] };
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

/** The nodes of an entry's job: as stated, else as its recipe asks, else as its roles need. */
export function nodeCount(
  named: NamedConfig,
  located: LocatedEntry,
  runners: Runners,
  recipes: Recipes,
  forEval = false,
): Result<number> {
  if (isSingleNode(located.entry)) return { value: 1 };
  if (located.entry['num-nodes'] !== undefined) return { value: located.entry['num-nodes'] };
  const recipe = recipes.ofJob(located, forEval);
  const resolution = recipe && recipes.resolve(recipe.reference, named.config.framework);
  if (recipe && (resolution?.state === 'unreadable' || resolution?.state === 'no-variant')) {
    const faults = recipes.faults(recipe, resolution, named.document);
    return { error: faults.map((each) => (each.rule === 'recipe/missing' ? { ...each, config: named.key } : each)) };
  }
  const nodes = resolution?.state === 'found' ? resourcesOf(resolution.recipe).nodes : undefined;
  return nodes === undefined ? nodesFromRoles(named, located, runners) : { value: nodes };
}
