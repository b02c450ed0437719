import type { Job } from '../plan/plan.schema.ts';
import { isAgentic, isMultiNode } from '../matrix/row.ts';

const EVAL_DETAILS = 'meta_env.json';

/** Whether a file at the top of the workspace holds figures of this job. */
export function holdsFigures({ id, kind, row }: Job, name: string): boolean {
  if (kind === 'eval') return /^results[^/]*\.json$/.test(name);
  if (!name.startsWith(id)) return false;
  const rest = name.slice(id.length);
  if (!isMultiNode(row)) return rest === '.json';
  return (isAgentic(row) ? /^_conc\d+\.json$/ : /^_([^/]*_)?conc\d+_gpus_\d+(_ctx_\d+_gen_\d+)?\.json$/).test(rest);
}

export const isResultFile = (job: Job, name: string): boolean =>
  holdsFigures(job, name) || (job.kind === 'eval' && name === EVAL_DETAILS);

/** For the message about a job that left none. */
export function expectedFile({ id, kind, row }: Job): string {
  if (kind === 'eval') return 'results*.json';
  if (!isMultiNode(row)) return `${id}.json`;
  return isAgentic(row) ? `${id}_conc<N>.json` : `${id}_*_conc<N>_gpus_<G>.json`;
}
