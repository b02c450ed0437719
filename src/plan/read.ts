import { InputError } from '../core/failures.ts';
import { readVersioned } from '../core/json.ts';
import { PLAN_VERSION, planValidator, type Plan } from './plan.schema.ts';

/** Reads a plan.json. `origin` names it in errors. */
export function readPlan(origin: string, bytes: Uint8Array): Plan {
  const plan = readVersioned(origin, bytes, planValidator, PLAN_VERSION);
  const ids = new Set(plan.jobs.map(({ id }) => id));
  if (ids.size < plan.jobs.length) throw new InputError(`${origin} has two jobs with the same id`);
  if (plan.canary !== null && !ids.has(plan.canary))
    throw new InputError(`${origin} has no job ${plan.canary}, its canary`);
  return plan;
}
