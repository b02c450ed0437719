import type { Bilingual } from '../../core/diagnostic.ts';
import { clusterLabel, partitionLabel, type Runners } from './runners.ts';

/** The runners of a cluster with `partitions` that are not in exactly one of them, each with those that it is in. */
export function strayRunners(runners: Runners, cluster: string): [runner: string, partitions: string[]][] {
  if (!runners.facts(clusterLabel(cluster)).slurm?.partitions?.length) return [];
  return (runners.names(clusterLabel(cluster)) ?? [])
    .map((runner): [string, string[]] => [runner, runners.partitionsOf(cluster, runner)])
    .filter(([, partitions]) => partitions.length !== 1);
}

export function strayMessage(cluster: string, [runner, partitions]: [string, string[]]): Bilingual {
  const labels = partitions.map((name) => `\`${partitionLabel(name)}\``);
  return {
    en: `\`${cluster}\` has \`partitions\`, so its runner \`${runner}\` must be under exactly one of their \`partition:\` labels, but it is under ${labels.join(' and ') || 'none'}`,
    zh: `\`${cluster}\` 设置了 \`partitions\`，因此其 runner \`${runner}\` 必须恰好属于其中一个 \`partition:\` 标签，而它${labels.length > 0 ? `同时属于 ${labels.join(' 和 ')}` : '不属于任何一个'}`,
  };
}
