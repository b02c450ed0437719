import type { Settings } from '../config/settings/settings.schema.ts';
import type { Variables } from '../config/variables.ts';
import { isAgentic } from '../matrix/row.ts';
import type { Job, Plan } from '../plan/plan.schema.ts';

export type JobKind = Settings['results']['artifacts'][string]['jobs'][number];

/** By the words that the settings use. */
export function kindOf({ kind, row }: Job): JobKind {
  if (kind === 'eval') return kind;
  return isAgentic(row) ? 'agentic' : 'fixed';
}

/** The command of the setting `results.process`, if it is meant for this job. */
export function resultScriptOf({ settings: { results } }: Plan, job: Job): string[] | undefined {
  return results.processing.jobs.some((kind) => kind === kindOf(job)) ? results.process : undefined;
}

/** What the script gets beside the job's variables, for one result file and the GPU counts in that file's name. */
export function resultScriptVariables(file: string, gpus: { prefill: number; decode: number } | undefined): Variables {
  return {
    RESULT_FILENAME: file.slice(0, -'.json'.length),
    ...(gpus && { PREFILL_GPUS: String(gpus.prefill), DECODE_GPUS: String(gpus.decode) }),
  };
}
