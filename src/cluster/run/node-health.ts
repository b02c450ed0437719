// Questions about nodes that improve a verdict or a retry. If Slurm does not answer, the job goes on without them.
import { awaitResult } from '../../core/failures.ts';
import type { Assignment } from '../launch/launch.ts';
import { excludedNodes, partitionOf } from '../slurm/sbatch.ts';
import type { NodeHealth, SlurmJob } from '../slurm/states.ts';
import { readLog } from './logs.ts';
import type { RunSession } from './session.ts';

/** Expands lists such as `gpu-[1-3]`. */
export async function namesIn({ ports }: RunSession, lists: (string | undefined)[]): Promise<string[]> {
  const written = lists.flatMap((list) => list || []);
  if (!written.some((list) => /[[,]/.test(list))) return written;
  return (await awaitResult(ports.slurm.nodeNames(written))).value ?? [];
}

const healthOf = async ({ ports }: RunSession): Promise<NodeHealth[]> =>
  (await awaitResult(ports.slurm.health())).value ?? [];

async function outOfService(session: RunSession, nodes: string[]): Promise<NodeHealth[]> {
  if (nodes.length === 0) return [];
  return (await healthOf(session)).filter(({ name, isInService }) => !isInService && nodes.includes(name));
}

/** Slurm shows such a job as cancelled. It drains the node, and says so in the log only if that was the first node. */
export async function hadPrologFailure(session: RunSession, job: SlurmJob | undefined, log: string): Promise<boolean> {
  const text = readLog(session.ports.workspaces, log);
  if (text !== '') return text.startsWith('Error running slurm prolog');
  const drained = await outOfService(session, await namesIn(session, [job?.nodeList]));
  return drained.some(({ reason }) => /prolog/i.test(reason));
}

/** Of a failed job's nodes: those that Slurm has taken out of service, or else all. */
export async function nodesToBlame(session: RunSession, nodes: string[]): Promise<string[]> {
  const known = new Set((await outOfService(session, nodes.length > 1 ? nodes : [])).map(({ name }) => name));
  return known.size > 0 ? [...known] : nodes;
}

/** As many of the suspects, the first ones first, as leave the job enough nodes in its partition. */
export async function nodesToAvoid(session: RunSession, assignment: Assignment, suspects: string[]): Promise<string[]> {
  if (suspects.length === 0) return [];
  const { job, target } = assignment;
  const partitions = partitionOf(job, target)?.split(',');
  const excluded = await namesIn(session, excludedNodes(assignment));
  const usable = (await healthOf(session))
    .filter(({ partition, isInDefaultPartition }) => partitions?.includes(partition) ?? isInDefaultPartition)
    .filter(({ name, isInService }) => isInService && !excluded.includes(name));
  const left = new Set(usable.map(({ name }) => name));
  return [...new Set(suspects)].filter((node) => !left.has(node) || (left.size > job.nodes && left.delete(node)));
}
