import type { Bilingual } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { formatNumber, joinTexts, pluralize } from '../../core/wording.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { GpuRequest } from './gres.ts';
import type { GpuCounts, NodeCounts } from './nodes.ts';

/** From the best to the worst. */
const VERDICTS = ['ready', 'busy', 'unknown', 'impossible'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface CapacityVerdict {
  verdict: Verdict;
  reason: Bilingual;
  /** Set where the cause is the partition or the reservation itself, and not the nodes in it. */
  blocker?: 'partition-missing' | 'partition-not-up' | 'partition-limit' | 'reservation-missing';
}

/** A cluster's node counts, or why they are unknown. */
export type NodeReading = Result<NodeCounts, Bilingual>;

export type GateRules = Pick<Settings['capacity'], 'threshold-percent' | 'show-counts'>;

export const NOT_CHECKED: CapacityVerdict = {
  verdict: 'ready',
  reason: { en: 'capacity not checked', zh: '未检查容量' },
};

/** How full a cluster is, in nodes or in GPUs. */
interface Load {
  unit: Bilingual;
  total: number;
  used: number;
  idle: number;
  /** Why the jobs could not start even if no other job ran. */
  shortage?: Bilingual;
  hasRoom: boolean;
  room: Bilingual;
  noRoom: Bilingual;
}

function nodeLoad(counts: NodeCounts, nodes: number): Load {
  const { totalNodes: total, idleNodes: idle } = counts;
  const used = counts.allocatedNodes + counts.mixedNodes;
  const shortage = {
    en: `a job needs ${pluralize(nodes, 'node')}, more than are in service`,
    zh: `有任务需要 ${nodes} 个节点，超过了可用节点数`,
  };
  return {
    unit: { en: 'nodes', zh: '节点' },
    total,
    used,
    idle,
    shortage: nodes > used + idle ? shortage : undefined,
    hasRoom: idle > 0,
    room: { en: 'a node is idle', zh: '有空闲节点' },
    noRoom: { en: 'no node is idle', zh: '没有空闲节点' },
  };
}

function gpuLoad({ total, used, free, mostOnNode, mostFreeOnNode }: GpuCounts, { type, count }: GpuRequest): Load {
  const noun = type === undefined ? 'GPU' : `${type} GPU`;
  const gpus = pluralize(count, noun);
  const shortage = {
    en: `a job needs ${gpus} on a node, more than any node in service has`,
    zh: `有任务在单个节点上需要 ${count} 张 ${noun}，没有可用节点能够满足`,
  };
  return {
    unit: { en: 'GPUs', zh: ' GPU ' },
    total,
    used,
    idle: free,
    shortage: count > mostOnNode ? shortage : undefined,
    hasRoom: count <= mostFreeOnNode,
    room: { en: `a node has ${gpus} free`, zh: `有节点还有 ${count} 张空闲的 ${noun}` },
    noRoom: { en: `no node has ${gpus} free`, zh: `没有任何节点有 ${count} 张空闲的 ${noun}` },
  };
}

/** Whether a cluster can accept jobs of which the largest needs `nodes`. With `shared`, GPUs are counted instead. */
export function judgeCapacity(
  { value: counts, error }: NodeReading,
  nodes: number,
  rules: GateRules,
  shared?: { counts: GpuCounts; request: GpuRequest },
): CapacityVerdict {
  if (!counts) return { verdict: 'unknown', reason: error };
  const byNodes = nodeLoad(counts, nodes);
  const load = shared && !byNodes.shortage ? gpuLoad(shared.counts, shared.request) : byNodes;
  const { unit, total, used, idle, room } = load;
  const threshold = `${formatNumber(rules['threshold-percent'])}%`;
  const countsText = rules['show-counts'] && {
    en: ` (${used} in use and ${idle} idle of ${total}${load === byNodes ? '' : ' GPUs'})`,
    zh: `（共 ${total} 个${unit.zh.trimEnd()}，${used} 个使用中，${idle} 个空闲）`,
  };
  const say = (verdict: Verdict, reason: Bilingual): CapacityVerdict => ({
    verdict,
    reason: joinTexts([reason, countsText], '', ''),
  });

  if (load.shortage) return say('impossible', load.shortage);
  if (used * 100 >= rules['threshold-percent'] * total) {
    const en = `${threshold} or more of the ${unit.en} are in use`;
    return say('busy', { en, zh: `${unit.zh.trimStart()}使用率已达到 ${threshold}` });
  }
  if (!load.hasRoom) return say('busy', load.noRoom);
  const en = `${room.en}, and less than ${threshold} are in use`;
  return say('ready', { en, zh: `${room.zh}，且使用率低于 ${threshold}` });
}

/** The worst verdict; of equal ones, the first. An empty list is ready. */
export function worstOf(verdicts: readonly CapacityVerdict[]): CapacityVerdict {
  const rank = ({ verdict }: CapacityVerdict): number => VERDICTS.indexOf(verdict);
  return verdicts.reduce((worst, next) => (rank(next) > rank(worst) ? next : worst), verdicts[0] ?? NOT_CHECKED);
}
