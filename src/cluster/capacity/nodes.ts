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

/** `--json` changes shape between releases and ignores filters; this form does neither. */
export const SINFO_FORMAT = 'NodeList:|,StateComplete:|';

const BROKEN = /^(down|error|drain\w*|fail\w*|not_responding|inval\w*)$/;
const SET_ASIDE = /^(reserved|maint\w*|reboot\w*|power_down|powering_down|blocked|perfctrs)$/;

/** `state` is such as `idle+drain`; older releases mark an unresponsive node with `*`. */
function groupOf(state: string): Group {
  const words = state.toLowerCase().split(/[^a-z_]+/);
  const [base] = words;
  if (state.includes('*') || words.some((word) => BROKEN.test(word))) return 'downNodes';
  if (base === 'allocated' || base === 'completing') return 'allocatedNodes';
  if (base === 'mixed') return 'mixedNodes';
  if (/[$@^!%]/.test(state) || words.some((word) => SET_ASIDE.test(word))) return 'otherNodes';
  // It is in service, but the last job is still leaving it, or the next has been promised it.
  if (words.includes('completing') || words.includes('planned')) return 'allocatedNodes';
  return base === 'idle' ? 'idleNodes' : 'otherNodes';
}

/** Counts what `sinfo -N` printed, where a node has a line for each of its partitions. Undefined if it is not that. */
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
