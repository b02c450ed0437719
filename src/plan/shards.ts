import { groupBy } from '../core/collections.ts';
import type { Plan } from './plan.schema.ts';
import type { Shard } from './workflow.schema.ts';

/** GitHub's limit on one matrix. */
export const LARGEST_MATRIX = 256;

/** With `evals-last`, a shard has only benchmarks or only evals. */
export function shardsOf({ jobs, canary, policy }: Omit<Plan, 'shards'>): Shard[] {
  const sharded = jobs.filter(({ id }) => id !== canary);
  return [...groupBy(sharded, ({ row, kind }) => `${policy.evalsLast && kind} ${row.runner}`).values()].flatMap(
    (group) =>
      Array.from({ length: Math.ceil(group.length / LARGEST_MATRIX) }, (_, index) => ({
        runner: group[0].row.runner,
        jobs: group.slice(index * LARGEST_MATRIX, (index + 1) * LARGEST_MATRIX).map(({ id }) => id),
      })),
  );
}
