import { groupBy } from '../core/collections.ts';
import type { Plan } from './plan.schema.ts';
import type { Shard } from './workflow.schema.ts';

/** GitHub's limit on one matrix. */
export const LARGEST_MATRIX = 256;

export function shardsOf({ jobs, canary }: Omit<Plan, 'shards'>): Shard[] {
  const sharded = jobs.filter(({ id }) => id !== canary);
  return [...groupBy(sharded, ({ row }) => row.runner)].flatMap(([runner, group]) =>
    Array.from({ length: Math.ceil(group.length / LARGEST_MATRIX) }, (_, index) => ({
      runner,
      jobs: group.slice(index * LARGEST_MATRIX, (index + 1) * LARGEST_MATRIX).map(({ id }) => id),
    })),
  );
}
