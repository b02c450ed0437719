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
export const SINFO_FORMAT = 'NodeList:|,StateComplete:|';

const BROKEN = /^(down|error|drain\w*|fail\w*|not_responding|inval\w*)$/;
const UNAVAILABLE = /^(reserved|maint\w*|reboot\w*|power_down|powering_down|blocked|perfctrs)$/;

/** `state` is such as `idle+drain`; older releases mark an unresponsive node with `*`. */
function groupOf(state: string): Group {
  const words = state.toLowerCase().split(/[^a-z_]+/);
  const [base] = words;
  if (state.includes('*') || words.some((word) => BROKEN.test(word))) return 'downNodes';
  if (base === 'allocated' || base === 'completing') return 'allocatedNodes';
  if (base === 'mixed') return 'mixedNodes';
  if (/[$@^!%]/.test(state) || words.some((word) => UNAVAILABLE.test(word))) return 'otherNodes';
  // The node is in service, but its last job is still ending, or it is reserved for the next job.
  if (words.includes('completing') || words.includes('planned')) return 'allocatedNodes';
  return base === 'idle' ? 'idleNodes' : 'otherNodes';
}

/** Counts the output of `sinfo -N`, which has a line per node and partition. Undefined for any other text. */
export function countNodes(output: string, excluded: readonly string[] = []): NodeCounts | undefined {
  const groups = new Map<string, Group>();
  for (const line of output.split('\n').filter((text) => text.trim() !== '')) {
    const [node, state] = line.split('|').map((field) => field.trim());
    if (!node || !state) return undefined;
    groups.set(node, excluded.includes(node) ? 'otherNodes' : groupOf(state));
  }
  const counts = { allocatedNodes: 0, mixedNodes: 0, idleNodes: 0, downNodes: 0, otherNodes: 0 };
  for (const group of groups.values()) counts[group]++;
  return { totalNodes: groups.size, ...counts };
}
