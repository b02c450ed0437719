import type { Bilingual } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { formatNumber, joinTexts, pluralize } from '../../core/wording.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { NodeCounts } from './nodes.ts';

/** From the best to the worst. */
export const VERDICTS = ['ready', 'busy', 'unknown', 'impossible'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface CapacityVerdict {
  verdict: Verdict;
  reason: Bilingual;
}

/** A cluster's node counts, or why they are unknown. */
export type NodeReading = Result<NodeCounts, Bilingual>;

export type GateRules = Pick<Settings['capacity'], 'threshold-percent' | 'show-counts'>;

export const NOT_CHECKED: CapacityVerdict = {
  verdict: 'ready',
  reason: { en: 'capacity not checked', zh: '未检查容量' },
};

/** Whether a cluster can accept jobs of which the largest needs `nodes`. */
export function judgeCapacity({ value: counts, error }: NodeReading, nodes: number, rules: GateRules): CapacityVerdict {
  if (!counts) return { verdict: 'unknown', reason: error };
  const { totalNodes: total, idleNodes: idle } = counts;
  const used = counts.allocatedNodes + counts.mixedNodes;
  const threshold = `${formatNumber(rules['threshold-percent'])}%`;
  const countsText = rules['show-counts'] && {
    en: ` (${used} in use and ${idle} idle of ${total})`,
    zh: `（共 ${total} 个节点，${used} 个使用中，${idle} 个空闲）`,
  };
  const say = (verdict: Verdict, en: string, zh: string): CapacityVerdict => ({
    verdict,
    reason: joinTexts([{ en, zh }, countsText], '', ''),
  });

  if (nodes > used + idle) {
    const en = `a job needs ${pluralize(nodes, 'node')}, more than are in service`;
    return say('impossible', en, `有任务需要 ${nodes} 个节点，超过了可用节点数`);
  }
  if (used * 100 >= rules['threshold-percent'] * total)
    return say('busy', `${threshold} or more of the nodes are in use`, `节点使用率已达到 ${threshold}`);
  if (idle === 0) return say('busy', 'no node is idle', '没有空闲节点');
  return say('ready', `a node is idle, and less than ${threshold} are in use`, `有空闲节点，且使用率低于 ${threshold}`);
}

/** The worst verdict; of equal ones, the first. An empty list is ready. */
export function worstOf(verdicts: readonly CapacityVerdict[]): CapacityVerdict {
  const rank = ({ verdict }: CapacityVerdict): number => VERDICTS.indexOf(verdict);
  return verdicts.reduce((worst, next) => (rank(next) > rank(worst) ? next : worst), verdicts[0] ?? NOT_CHECKED);
}
