import { groupBy } from '../core/collections.ts';
import type { Bilingual } from '../core/diagnostic.ts';
import type { Outcome } from './outcome.schema.ts';

/** One failure may be chance. */
const FAILURES_OF_A_BAD_NODE = 2;

export type NodeFailures = Pick<Outcome, 'cluster' | 'failedNodes'>;

export interface BadNode {
  cluster: string | undefined;
  node: string;
  failures: number;
}

/** The nodes that have failed repeatedly, the worst first. */
export function badNodesIn(jobs: NodeFailures[]): BadNode[] {
  const failures = jobs.flatMap(({ cluster, failedNodes = [] }) => failedNodes.map((node) => ({ cluster, node })));
  return [...groupBy(failures, ({ cluster, node }) => `${cluster} ${node}`).values()]
    .filter(({ length }) => length >= FAILURES_OF_A_BAD_NODE)
    .map((group) => ({ ...group[0], failures: group.length }))
    .sort((a, b) => b.failures - a.failures);
}

export function badNodeNote({ cluster, node, failures }: BadNode): Bilingual {
  const name = `\`${node}\``;
  return {
    en: `Jobs failed ${failures} times on node ${name}${cluster ? ` of \`${cluster}\`` : ''}. Have it checked, or add it to \`slurm.exclude\` in the runners file`,
    zh: `任务在${cluster ? `集群 \`${cluster}\` 的` : ''}节点 ${name} 上失败了 ${failures} 次。请检查该节点，或将其加入 runners.yaml 的 \`slurm.exclude\``,
  };
}
