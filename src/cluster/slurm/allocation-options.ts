import type { Cluster } from '../../project/runners/cluster.schema.ts';

/** The value of a long option in `salloc-args`, where the last one counts. Empty for an option without a value. */
export function allocationOption({ slurm }: Cluster, name: string): string | undefined {
  const word = slurm?.['salloc-args']?.findLast((each) => `${each}=`.startsWith(`--${name}=`));
  return word?.slice(`--${name}=`.length);
}
