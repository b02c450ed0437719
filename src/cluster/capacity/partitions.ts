import type { Bilingual } from '../../core/diagnostic.ts';
import { slurmSeconds } from '../../core/slurm-time.ts';
import { pluralize } from '../../core/wording.ts';
import type { SlurmRequest } from './requests.ts';

export interface Partition {
  name: string;
  isDefault: boolean;
  /** `up`, `down`, `drain` or `inactive`. */
  state: string;
  minNodes: number;
  maxNodes: number;
  maxMinutes: number;
}

/** sinfo writes 2048 as `2K`. */
const nodesIn = (text: string): number => Number.parseFloat(text) * (text.endsWith('K') ? 1024 : 1);

/** From sinfo's Partition, Available, Time and Size, such as `main*`, `up`, `2:00:00` and `1-infinite`. */
export function parsePartition([name = '', state = '', time = '', size = '']: string[]): Partition {
  const [least = '', most = least] = size.split('-');
  return {
    name: name.replace(/\*$/, ''),
    isDefault: name.endsWith('*'),
    state: state || 'up',
    minNodes: nodesIn(least) || 0,
    maxNodes: nodesIn(most) || Infinity,
    maxMinutes: Math.floor((slurmSeconds(time) ?? Infinity) / 60),
  };
}

export const isUp = ({ state }: Partition): boolean => state === 'up';

export function notUpReason({ name, state }: Partition): Bilingual {
  const [en, zh] = state === 'drain' ? ['drained', '已排空'] : [state, `处于 ${state} 状态`];
  return { en: `partition ${name} is ${en}, and starts no job`, zh: `分区 ${name} ${zh}，不会启动任务` };
}

/** The limit of a partition that one of the jobs breaks, if there is one. */
export function brokenLimit(
  { name, minNodes, maxNodes, maxMinutes }: Partition,
  { nodes, fewestNodes = nodes, minutes = 0, hasQos }: SlurmRequest,
): Bilingual | undefined {
  // A QOS may lift each of these limits, and sinfo does not show that.
  if (hasQos) return undefined;
  if (nodes > maxNodes) {
    return {
      en: `a job needs ${pluralize(nodes, 'node')}, but partition ${name} allows at most ${maxNodes} (MaxNodes)`,
      zh: `有任务需要 ${nodes} 个节点，但分区 ${name} 最多允许 ${maxNodes} 个（MaxNodes）`,
    };
  }
  if (fewestNodes < minNodes) {
    return {
      en: `a job takes ${pluralize(fewestNodes, 'node')}, but partition ${name} requires at least ${minNodes} (MinNodes)`,
      zh: `有任务只使用 ${fewestNodes} 个节点，但分区 ${name} 要求至少 ${minNodes} 个（MinNodes）`,
    };
  }
  if (minutes <= maxMinutes) return undefined;
  return {
    en: `a job's time limit is ${minutes} min, but partition ${name} allows at most ${maxMinutes} (MaxTime)`,
    zh: `有任务的时限为 ${minutes} 分钟，但分区 ${name} 最多允许 ${maxMinutes} 分钟（MaxTime）`,
  };
}
