import { planValidator, type Plan } from '#schemas/plan/plan.schema.ts';
import { InputError } from '../core/failures.ts';
import { readVersioned } from '../core/json.ts';
import type { Context } from '../ports/context.ts';
import { PLAN_VERSION } from './version.ts';

/** Reads a plan.json. `origin` names it in errors. */
export function readPlan(origin: string, bytes: Uint8Array): Plan {
  const plan = readVersioned(origin, bytes, planValidator, PLAN_VERSION);
  const ids = new Set(plan.jobs.map(({ id }) => id));
  if (ids.size < plan.jobs.length) throw new InputError(`${origin} has two jobs with the same id`);
  if (plan.canary !== null && !ids.has(plan.canary))
    throw new InputError(`${origin} has no job ${plan.canary}, its canary`);
  return plan;
}

export function openPlan({ files }: Pick<Context, 'files'>, file: string): Plan {
  const bytes = files.read(file);
  if (!bytes) throw new InputError(`there is no plan ${file}; write one with \`sweepgate plan --output ${file}\``);
  return readPlan(file, bytes);
}
