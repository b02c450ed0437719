import type { Job } from '../../plan/plan.schema.ts';

export const EVAL_META_FILE = 'meta_env.json';

export const isEvalResult = (name: string): boolean => /^results.*\.json$/.test(name);

/** Whether a file at the top of the workspace is one of this job's results. No job's id starts with another's. */
export function isResultFile({ id, kind }: Job, name: string): boolean {
  if (name.includes('/') || !name.endsWith('.json')) return false;
  return kind === 'eval' ? isEvalResult(name) || name === EVAL_META_FILE : name.startsWith(id);
}
