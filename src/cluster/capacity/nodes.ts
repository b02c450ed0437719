import { countGpus } from './gres.ts';
import { parsePartition, type Partition } from './partitions.ts';

/** A cluster's nodes by state. Each node is in exactly one of the five groups. */
export interface NodeCounts {
  totalNodes: number;
  allocatedNodes: number;
  mixedNodes: number;
  idleNodes: number;
  downNodes: number;
  otherNodes: number;
}
type Group = Exclude<keyof NodeCounts, 'totalNodes'>;

/** The output of `--json` differs between Slurm releases and ignores filters. This format does neither. */
export const SINFO_FORMAT = 'NodeList:|,StateComplete:|,Gres:|,GresUsed:|,Partition:|,Available:|,Time:|,Size:|';

const BROKEN = /^(down|error|drain\w*|fail\w*|not_responding|inval\w*)$/;
const UNAVAILABLE = /^(reserved|maint\w*|reboot\w*|power_down|powering_down|blocked|perfctrs)$/;

const wordsOf = (state: string): string[] => state.toLowerCase().split(/[^a-z_]+/);

const isUnavailable = (state: string): boolean =>
  /[$@^!%]/.test(state) || wordsOf(state).some((word) => UNAVAILABLE.test(word));

/** `state` is such as `idle+drain`; older releases mark an unresponsive node with `*`. */
function groupOf(state: string): Group {
  const words = wordsOf(state);
  const [base] = words;
  if (state.includes('*') || words.some((word) => BROKEN.test(word))) return 'downNodes';
  if (base === 'allocated' || base === 'completing') return 'allocatedNodes';
  if (base === 'mixed') return 'mixedNodes';
  if (isUnavailable(state)) return 'otherNodes';
  // The node is in service, but its last job is still ending, or it is reserved for the next job.
  if (words.includes('completing') || words.includes('planned')) return 'allocatedNodes';
  return base === 'idle' ? 'idleNodes' : 'otherNodes';
}

export const isInService = ({ state }: NodeLine): boolean => !['downNodes', 'otherNodes'].includes(groupOf(state));

/** A line of `sinfo -N`: one node in one of its partitions. */
export interface NodeLine {
  name: string;
  state: string;
  gres: string;
  gresUsed: string;
  partition: Partition;
}

/** Undefined for any text that is not in SINFO_FORMAT. */
export function parseNodes(output: string): NodeLine[] | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const nodes = lines.map((line) => {
    const [name = '', state = '', gres = '', gresUsed = '', ...rest] = line.split('|').map((field) => field.trim());
    return { name, state, gres, gresUsed, partition: parsePartition(rest) };
  });
  return nodes.every(({ name, state }) => name && state) ? nodes : undefined;
}

const distinct = (lines: NodeLine[]): NodeLine[] => [...new Map(lines.map((line) => [line.name, line])).values()];

export function countNodes(lines: NodeLine[]): NodeCounts {
  const nodes = distinct(lines);
  const counts = { allocatedNodes: 0, mixedNodes: 0, idleNodes: 0, downNodes: 0, otherNodes: 0 };
  for (const { state } of nodes) counts[groupOf(state)]++;
  return { totalNodes: nodes.length, ...counts };
}

/** A cluster's GPUs of one type. */
export interface GpuCounts {
  total: number;
  used: number;
  free: number;
  /** The most that one node in service has, and the most that one node has free. */
  mostOnNode: number;
  mostFreeOnNode: number;
}

export function countFreeGpus(lines: NodeLine[], type: string | undefined): GpuCounts {
  const counts = { total: 0, used: 0, free: 0, mostOnNode: 0, mostFreeOnNode: 0 };
  for (const { state, gres, gresUsed } of distinct(lines)) {
    const gpus = countGpus(gres, type);
    const group = groupOf(state);
    counts.total += gpus;
    if (group === 'downNodes' || group === 'otherNodes') continue;
    // A new job gets nothing of a node that has no free CPU, or that is in someone else's reservation.
    const free = group === 'allocatedNodes' || isUnavailable(state) ? 0 : gpus - countGpus(gresUsed, type);
    counts.used += gpus - free;
    counts.free += free;
    counts.mostOnNode = Math.max(counts.mostOnNode, gpus);
    counts.mostFreeOnNode = Math.max(counts.mostFreeOnNode, free);
  }
  return counts;
}
