import path from 'node:path';
import { isAgentic } from '../../matrix/row.ts';
import type { Job, Plan } from '../../plan/plan.schema.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import type { Variables } from '../../project/variables.ts';
import { scriptOf } from './command.ts';

export type JobKind = Settings['results']['artifacts'][string]['jobs'][number];

/** The job's kind, as the settings name it. */
export function kindOf({ kind, row }: Job): JobKind {
  if (kind === 'eval') return kind;
  return isAgentic(row) ? 'agentic' : 'fixed';
}

/** The command of the setting `results.process`, if it is meant for this job. */
export function resultScriptOf({ settings: { results } }: Plan, job: Job): string[] | undefined {
  return results.processing.jobs.some((kind) => kind === kindOf(job)) ? results.process : undefined;
}

export const resultScriptIn = (command: string[], { settings }: Plan): string | undefined =>
  scriptOf(command) ?? settings.results.processing.script;

/** The result script's path from the repository root, if any job of the plan runs it. */
export function resultScriptFile(plan: Plan): string | undefined {
  const command = plan.jobs.map((job) => resultScriptOf(plan, job)).find(Boolean);
  const script = command && resultScriptIn(command, plan);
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
