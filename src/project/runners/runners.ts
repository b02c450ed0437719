import { max, min } from 'd3-array';
import { cached } from '../../core/collections.ts';
import { ownValue } from '../../core/values.ts';
import type { Cluster } from './cluster.schema.ts';
import type { RunnersFile } from './runners.schema.ts';

const CLUSTER_PREFIX = 'cluster:';

export const clusterLabel = (id: string): string => CLUSTER_PREFIX + id;

export const partitionLabel = (name: string): string => `partition:${name}`;

const clusterId = (label: string): string | undefined =>
  label.startsWith(CLUSTER_PREFIX) ? label.slice(CLUSTER_PREFIX.length) : undefined;

const familyOf = (label: string): string => (clusterId(label) ?? label).replace(/-.*/, '');

/** Runners that start a job in the same way. */
export interface RunnerGroup {
  cluster: string | undefined;
  /** What `{runner}` stands for in a command. */
  family: string;
}

export const familyOfRunner = (name: string): string => name.replace(/_.*/s, '');

/** Answers questions about labels, runners and clusters, from either form of runners.yaml. */
export class Runners {
  private readonly reached = new Map<string, string[]>();
  private readonly groups = new Map<string, RunnerGroup[]>();

  readonly labels: string[];
  readonly clusterIds: string[];

  constructor(readonly file: RunnersFile) {
    this.labels = Object.keys(file.labels);
    const labelled = [...this.labels, ...Object.keys(file.hardware ?? {})].flatMap((label) => clusterId(label) ?? []);
    this.clusterIds = [...new Set([...labelled, ...Object.keys(file.clusters ?? {})])];
  }

  /** Undefined for a label that is not declared. */
  names(label: string): string[] | undefined {
    return ownValue(this.file.labels, label);
  }

  /** The ids of the clusters on which a job for this label, or this runner's name, may run. */
  clustersOf(label: string): string[] {
    const own = clusterId(label);
    if (own !== undefined) return [own];
    const names = this.names(label) ?? [label];
    return cached(this.reached, label, () =>
      this.clusterIds.filter((id) => this.names(clusterLabel(id))?.some((name) => names.includes(name))),
    );
  }

  /** The groups of runners that may take a job for this label, or for this runner's name. */
  groupsOf(label: string): RunnerGroup[] {
    return cached(this.groups, label, () => {
      const groups = (this.names(label) ?? [label]).map((name) => ({
        cluster: this.clustersOf(name).find((id) => this.clustersOf(label).includes(id)),
        family: familyOfRunner(name),
      }));
      return [...new Map(groups.map((group) => [`${group.cluster} ${group.family}`, group])).values()];
    });
  }

  /** The facts that are stated for exactly this label. */
  facts(label: string): Cluster {
    return { ...ownValue(this.file.hardware, label), ...ownValue(this.file.clusters, clusterId(label) ?? '') };
  }

  /** The facts of each cluster that this label reaches. */
  clusterFacts(label: string): Cluster[] {
    return this.clustersOf(label).map((id) => this.facts(clusterLabel(id)));
  }

  /** The partitions among a cluster's `partitions` that have a runner of this label, or the runner of this name. */
  partitionsOf(cluster: string, label: string): string[] {
    const inCluster = this.names(clusterLabel(cluster)) ?? [];
    const names = (this.names(label) ?? [label]).filter((name) => inCluster.includes(name));
    const listed = this.facts(clusterLabel(cluster)).slurm?.partitions ?? [];
    return listed.filter((partition) => this.names(partitionLabel(partition))?.some((name) => names.includes(name)));
  }

  /**
   * The GPUs of the smallest node that a label reaches, since a job may run on any of them. For a label that reaches no
   * cluster, those of the largest node of the same hardware.
   */
  usableNodeSize(label: string): number | undefined {
    const reached = this.clusterFacts(label).flatMap((facts) => facts['gpus-per-node'] ?? []);
    return this.facts(label)['gpus-per-node'] ?? min(reached) ?? max(this.nodeSizes(label));
  }

  /** The label's own `gpus-per-node`, else the distinct values in its family: `b200` for `b200-multinode`. */
  nodeSizes(label: string): number[] {
    const own = this.facts(label)['gpus-per-node'];
    if (own !== undefined) return [own];
    if (clusterId(label) !== undefined) return [];
    const family = this.clusterIds.filter((id) => familyOf(id) === familyOf(label));
    return [...new Set(family.flatMap((id) => this.facts(clusterLabel(id))['gpus-per-node'] ?? []))];
  }
}
