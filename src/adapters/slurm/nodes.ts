import { SINFO_FORMAT } from '../../cluster/capacity/nodes.ts';
import type { SlurmNodes } from '../../cluster/capacity/slurm-nodes.ts';

/** `call` runs one of Slurm's commands, and gives what it printed. */
export function slurmNodes(call: (program: string, ...args: string[]) => Promise<string>): SlurmNodes {
  return {
    nodes(partition) {
      const filter = partition ? [`--partition=${partition}`] : [];
      return call('sinfo', '--noheader', '--Node', `--Format=${SINFO_FORMAT}`, ...filter);
    },
    reservations: () => call('scontrol', '--oneliner', 'show', 'reservation'),
    nodeNames: async (lists) => (await call('scontrol', 'show', 'hostnames', lists.join(','))).split('\n'),
  };
}
