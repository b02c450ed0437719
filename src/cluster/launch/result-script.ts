import path from 'node:path';
import { workOf } from '../../matrix/row.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import { resultScriptIn } from '../../project/launchers.ts';
import type { Variables } from '../../project/variables.ts';

/** The command of the setting `results.process`, if it is meant for this job. */
export function resultScriptOf({ settings: { results } }: Plan, job: Job): string[] | undefined {
  return results.processing.jobs.some((kind) => kind === workOf(job.row)) ? results.process : undefined;
}

/** The result script's path from the repository root, if any job of the plan runs it. */
export function resultScriptFile(plan: Plan): string | undefined {
  const script = plan.jobs.some((job) => resultScriptOf(plan, job)) ? resultScriptIn(plan.settings) : undefined;
  return script && path.posix.join(plan.root, script);
}

export const resultScriptMustPass = ({ policy, settings }: Plan): boolean =>
  policy.resultScriptMustPass ?? settings.results.processing['must-pass'];

/** A script that must pass must also exist. */
export const resultScriptMayBeAbsent = (plan: Plan): boolean =>
  plan.settings.results.processing['if-present'] && !resultScriptMustPass(plan);

/** What the script gets beside the job's variables, for one result file and the GPU counts in that file's name. */
export function resultScriptVariables(file: string, gpus: { prefill: number; decode: number } | undefined): Variables {
  return {
    RESULT_FILENAME: file.slice(0, -'.json'.length),
    ...(gpus && { PREFILL_GPUS: String(gpus.prefill), DECODE_GPUS: String(gpus.decode) }),
  };
}
