import type { Job } from '../plan/plan.schema.ts';

/** Whether a file at the top of the workspace is one of this job's results. No job's id starts with another's. */
export function isResultFile({ id, kind }: Job, name: string): boolean {
  if (name.includes('/') || !name.endsWith('.json')) return false;
  return kind === 'eval' ? name.startsWith('results') || name === 'meta_env.json' : name.startsWith(id);
}
