import { groupBy } from '../../core/collections.ts';
import { ownValue } from '../../core/values.ts';
import { clusterLabel, Runners } from '../../project/runners/runners.ts';
import { controlsOf, jobsOn } from '../controls.ts';
import { checkClusterIds, targetOn, type LaunchTarget, type PlanJobs } from '../launch/target.ts';
import { largestOf, requestOf, type SlurmRequest } from './requests.ts';

/** The nodes that some jobs need on one cluster, or on one partition of it. */
export interface Demand extends SlurmRequest {
  id: string;
  source: 'telemetry' | 'sinfo' | 'none';
  telemetryId?: string;
  /** The cluster's jobs go to several partitions, whose nodes are never added up. */
  isOneOfSeveral?: boolean;
  exclude?: string[];
}

/** The telemetry's name for one partition of a cluster. */
export const partitionId = (cluster: string, partition: string): string => `${cluster}/${partition}`;

/**
 * One demand for each cluster and partition that the jobs use, and one for each label without a cluster. Unless `targets`
 * says where a job starts, any runner of its label may take it, so it counts in each partition that the label reaches.
 */
export function demandsOf(sweep: PlanJobs, only?: string[], targets?: Map<string, LaunchTarget>): Demand[] {
  checkClusterIds(sweep, only);
  const runners = new Runners(sweep.runners);
  const telemetryIds = sweep.settings.capacity['telemetry-ids'];
  const controls = controlsOf(sweep).filter(({ cluster }) => only?.includes(cluster) ?? true);
  const demands = controls.flatMap(({ cluster: id, capacity: source }) => {
    const { slurm } = runners.facts(clusterLabel(id));
    const placed = jobsOn(sweep, id).flatMap((job) => {
      const target = targetOn(sweep, job, id);
      const known = targets?.get(job.id)?.partition;
      const reached = known === undefined ? runners.partitionsOf(id, job.row.runner) : [known];
      return (reached.length > 0 ? reached : [undefined]).map((partition) =>
        requestOf(job, { ...target, partition }, sweep.settings),
      );
    });
    const groups = groupBy(placed, ({ partition, reservation, hasQos, gpus }) =>
      JSON.stringify([partition, reservation, hasQos, gpus?.type]),
    );
    return [...groups.values()].map((group): Demand => {
      const request = largestOf(group);
      const { partition } = request;
      const isOneOfSeveral = partition !== undefined && (slurm?.partitions?.length ?? 0) > 1;
      const own = ownValue(telemetryIds, id) ?? id;
      return {
        id,
        source,
        ...request,
        telemetryId: isOneOfSeveral
          ? (ownValue(telemetryIds, partitionId(id, partition)) ?? partitionId(own, partition))
          : own,
        isOneOfSeveral,
        exclude: slurm?.exclude,
      };
    });
  });
  const withoutCluster = only
    ? []
    : sweep.jobs.filter(({ clusters }) => clusters.length === 0).map(({ row }) => row.runner);
  return [...demands, ...[...new Set(withoutCluster)].map((id): Demand => ({ id, source: 'none', nodes: 1 }))];
}
