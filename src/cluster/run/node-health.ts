// Questions about nodes that improve a verdict or a retry. If Slurm does not answer, the job goes on without them.
import { awaitResult } from '../../core/failures.ts';
import { isInService } from '../capacity/nodes.ts';
import { requestOf } from '../capacity/requests.ts';
import { readNodes } from '../capacity/sinfo.ts';
import type { Assignment } from '../launch/launch.ts';
import { excludedNodes } from '../slurm/sbatch.ts';
import type { SlurmJob } from '../slurm/states.ts';
import { readLog } from './logs.ts';
import type { RunSession } from './session.ts';

/** Expands lists such as `gpu-[1-3]`. */
export async function namesIn({ ports }: RunSession, lists: (string | undefined)[]): Promise<string[]> {
  const written = lists.flatMap((list) => list || []);
  if (!written.some((list) => /[[,]/.test(list))) return written;
  return (await awaitResult(ports.slurm.nodeNames(written))).value ?? [];
}

/** Slurm's reason for each of these nodes that is down or drained. */
async function outOfService({ ports }: RunSession, nodes: string[]): Promise<[node: string, reason: string][]> {
  if (nodes.length === 0) return [];
  const { value: reasons = [] } = await awaitResult(ports.slurm.outOfService());
  return [...reasons].filter(([node]) => nodes.includes(node));
}

/** Slurm shows such a job as cancelled. It drains the node, and says so in the log if the job has one. */
export async function hadPrologFailure(session: RunSession, job: SlurmJob | undefined, log: string): Promise<boolean> {
  const text = readLog(session.ports.workspaces, log);
  if (text !== '') return /^Error running slurm prolog|error: .*(Job prolog failed|Prolog failure on node)/m.test(text);
  const drained = await outOfService(session, await namesIn(session, [job?.nodeList]));
  return drained.some(([, reason]) => /prolog/i.test(reason));
}

/** Of a failed job's nodes: those that Slurm has taken out of service, or else all. */
export async function nodesToBlame(session: RunSession, nodes: string[]): Promise<string[]> {
  const known = await outOfService(session, nodes.length > 1 ? nodes : []);
  return known.length > 0 ? known.map(([node]) => node) : nodes;
}

/** The suspects that can be excluded, in order, while the partition keeps enough nodes for the job. */
export async function nodesToAvoid(session: RunSession, assignment: Assignment, suspects: string[]): Promise<string[]> {
  if (suspects.length === 0) return [];
  const { job, target, plan } = assignment;
  const placement = { ...requestOf(job, target, plan.settings), exclude: excludedNodes(assignment) };
  const { value: nodes = [] } = await readNodes(session.ports.slurm, placement);
  const left = new Set(nodes.filter(isInService).map(({ name }) => name));
  return [...new Set(suspects)].filter((node) => !left.has(node) || (left.size > job.nodes && left.delete(node)));
}
