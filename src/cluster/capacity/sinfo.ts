import type { Bilingual } from '../../core/diagnostic.ts';
import { asFailure, ServiceError, type Result } from '../../core/failures.ts';
import type { Demand } from './demands.ts';
import { countFreeGpus, countNodes, parseNodes, type NodeLine } from './nodes.ts';
import { brokenLimit, isUp, notUpReason, type Partition } from './partitions.ts';
import { parseReservations, reachesOtherNodes, stateWithin } from './reservations.ts';
import type { SlurmNodes } from './slurm-nodes.ts';
import { judgeCapacity, type CapacityVerdict, type GateRules } from './verdict.ts';

const unreadable = (message: string): Bilingual => ({
  en: `sinfo can't be read: ${message}`,
  zh: `无法读取 sinfo：${message}`,
});

type Placement = Pick<Demand, 'partition' | 'usesDefaultPartition' | 'reservation' | 'exclude'>;
/** Nodes, or the verdict that makes counting them needless. */
type Nodes = Result<NodeLine[], CapacityVerdict>;

async function partitionNodes(slurm: SlurmNodes, { partition, usesDefaultPartition }: Placement): Promise<Nodes> {
  const all = parseNodes(await slurm.nodes(partition));
  if (!all) throw new ServiceError('its output is not a list of nodes');
  if (all.length === 0) {
    const reason = unreadable(`it shows no node${partition ? ` in partition ${partition}` : ''}`);
    return { error: { verdict: 'unknown', reason, blocker: 'partition-missing' } };
  }
  const ofDefault = usesDefaultPartition && !partition ? all.filter((line) => line.partition.isDefault) : [];
  // A site without a default partition may choose one as each job is submitted.
  return { value: ofDefault.length > 0 ? ofDefault : all };
}

/** The nodes that jobs in a reservation can get. `names` may be a list, of which Slurm uses any. */
async function reservedNodes(slurm: SlurmNodes, lines: NodeLine[], names: string): Promise<Nodes> {
  const own = parseReservations(await slurm.reservations()).filter(({ name }) => names.split(',').includes(name));
  const [first] = own;
  if (!first) {
    const reason = {
      en: `there is no reservation ${names}; it may have ended`,
      zh: `预留 ${names} 不存在，可能已经结束`,
    };
    return { error: { verdict: 'impossible', reason, blocker: 'reservation-missing' } };
  }
  const active = own.filter(({ isActive }) => isActive);
  // A flexible reservation's jobs may also start before it does.
  const isFlexible = own.some(({ flags }) => flags.includes('FLEX'));
  if (active.length === 0 && !isFlexible) {
    const { name, start } = first;
    const reason = {
      en: `reservation ${name} is not active; it starts at ${start}`,
      zh: `预留 ${name} 尚未生效，开始时间为 ${start}`,
    };
    return { error: { verdict: 'busy', reason } };
  }
  const members = await Promise.all(
    active.map(async (each) =>
      (each.nodeList ? await slurm.nodeNames([each.nodeList]) : []).map((node) => [node, each] as const),
    ),
  );
  const byNode = new Map(members.flat());
  const others = isFlexible || active.some(reachesOtherNodes);
  const value = lines.flatMap((line) => {
    const reservation = byNode.get(line.name);
    if (reservation) return { ...line, state: stateWithin(reservation, line.state) };
    return others ? line : [];
  });
  if (value.length > 0) return { value };
  const reason = {
    en: `reservation ${names} has no node in the jobs' partition`,
    zh: `预留 ${names} 在任务所用的分区中没有节点`,
  };
  return { error: { verdict: 'impossible', reason, blocker: 'reservation-missing' } };
}

/** The nodes to which some jobs are sent, each in the state that it has for those jobs. */
export async function readNodes(slurm: SlurmNodes, placement: Placement): Promise<Nodes> {
  const { reservation, exclude = [] } = placement;
  try {
    let nodes = await partitionNodes(slurm, placement);
    if (nodes.value && reservation) nodes = await reservedNodes(slurm, nodes.value, reservation);
    if (!nodes.value || exclude.length === 0) return nodes;
    const excluded = new Set(await slurm.nodeNames(exclude));
    return { value: nodes.value.map((line) => (excluded.has(line.name) ? { ...line, state: 'excluded' } : line)) };
  } catch (error) {
    return { error: { verdict: 'unknown', reason: unreadable(asFailure(error).message) } };
  }
}

/** Slurm shows the nodes of a closed partition as idle. Here a node is down unless one of its partitions is open. */
export function downUnless(lines: NodeLine[], isOpen: (partition: Partition) => boolean): NodeLine[] {
  const open = new Set(lines.filter(({ partition }) => isOpen(partition)).map(({ name }) => name));
  return lines.map((line) => (open.has(line.name) ? line : { ...line, state: 'down' }));
}

function refusalBy(partition: Partition, demand: Demand): CapacityVerdict | undefined {
  if (!isUp(partition)) return { verdict: 'impossible', reason: notUpReason(partition), blocker: 'partition-not-up' };
  const reason = brokenLimit(partition, demand);
  return reason && { verdict: 'impossible', reason, blocker: 'partition-limit' };
}

/** The verdict on one demand, from what Slurm shows now. If Slurm can't be asked, it is `unknown`. */
export async function judgeBySinfo(slurm: SlurmNodes, demand: Demand, rules: GateRules): Promise<CapacityVerdict> {
  const { value: lines, error } = await readNodes(slurm, demand);
  if (!lines) return error;
  const refusals = lines.map(({ partition }) => refusalBy(partition, demand));
  if (refusals[0] && refusals.every(Boolean)) return refusals[0];
  const nodes = downUnless(lines, (partition) => !refusalBy(partition, demand));
  const { gpus: request } = demand;
  const shared = request && { request, counts: countFreeGpus(nodes, request.type) };
  return judgeCapacity({ value: countNodes(nodes) }, demand.nodes, rules, shared);
}
