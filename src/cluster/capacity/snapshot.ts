import { ServiceError } from '../../core/failures.ts';
import type { CapacityPorts } from '../ports.ts';
import { partitionId } from './demands.ts';
import { countNodes, type NodeCounts } from './nodes.ts';
import { isUp } from './partitions.ts';
import { downUnless, readNodes } from './sinfo.ts';
import { telemetryOf } from './telemetry.ts';

/** What `sinfo` shows now, as telemetry. For a list of partitions, as in `a,b`, it also has each one alone. */
export async function snapshot(
  { slurm, clock }: CapacityPorts,
  id: string,
  partitions: string | undefined,
  reservation: string | undefined,
): Promise<object> {
  const parts = partitions?.includes(',') ? partitions.split(',') : [];
  const clusters: [string, NodeCounts][] = [];
  for (const [name, partition] of [
    [id, partitions] as const,
    ...parts.map((part) => [partitionId(id, part), part] as const),
  ]) {
    const { value: lines = [], error } = await readNodes(slurm, { partition, reservation });
    // A reservation that is not in force is a fact to publish: it gives no nodes.
    if (error?.verdict === 'unknown') throw new ServiceError(error.reason.en);
    clusters.push([name, countNodes(downUnless(lines, isUp))]);
  }
  return telemetryOf(clusters, clock.now());
}
