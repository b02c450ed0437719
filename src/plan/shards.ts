import { groupBy } from '../document/values.ts';
import type { Plan } from './plan.schema.ts';
import type { Shard } from './workflow.schema.ts';

/** GitHub's limit on one matrix. */
const MOST_JOBS_IN_A_SHARD = 256;

export function shardsOf({ jobs, canary }: Omit<Plan, 'shards'>): Shard[] {
  const byRunner = groupBy(
    jobs.filter(({ id }) => id !== canary),
    ({ row }) => row.runner,
  );
  return [...byRunner].flatMap(([runner, group]) =>
    Array.from({ length: Math.ceil(group.length / MOST_JOBS_IN_A_SHARD) }, (_, index) => ({
      runner,
      jobs: group.slice(index * MOST_JOBS_IN_A_SHARD, (index + 1) * MOST_JOBS_IN_A_SHARD).map(({ id }) => id),
    })),
  );
}
