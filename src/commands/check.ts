import { judge, type JudgeOptions } from '../checks/judge.ts';
import { settle } from '../checks/settle.ts';
import { Runners } from '../config/runners.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { FindingsError } from '../diagnostics/failures.ts';
import type { Change } from '../plan/change.ts';
import type { Diff } from '../plan/diff.ts';
import type { Plan } from '../plan/plan.schema.ts';
import { openChange, type ChangeOptions } from './open.ts';
import type { Context } from './ports/context.ts';
import type { Registry } from './ports/registry.ts';

export type CheckOptions = ChangeOptions & JudgeOptions;

export interface CheckResult {
  diagnostics: Diagnostic[];
  /** Absent where the jobs can't be worked out. */
  plan?: Plan;
  diff: Diff;
}

/** Settings that can't be read leave nothing else to judge, but they are findings like any other. */
function tryOpen(context: Context, options: CheckOptions): Change | CheckResult {
  try {
    return openChange(context, options);
  } catch (error) {
    if (error instanceof FindingsError) return { diagnostics: error.diagnostics, diff: { configs: [], faults: [] } };
    throw error;
  }
}

export function check(context: Context, options: CheckOptions): CheckResult {
  const change = tryOpen(context, options);
  if ('diagnostics' in change) return change;
  const { diagnostics, plan, diff } = judge(change, options);
  return { diagnostics: settle(diagnostics, change.head.settings), plan, diff };
}

/** The same, and asks the registries about the images of the configs that are judged. */
export async function checkWithRegistry(
  context: Context,
  options: CheckOptions,
  registry: Registry,
): Promise<CheckResult> {
  const change = tryOpen(context, options);
  if ('diagnostics' in change) return change;
  const { diagnostics, plan, diff, configs } = judge(change, options);
  const { checkImagesOnline } = await import('./check-online.ts');
  const online = await checkImagesOnline(registry, configs, change.head.runners.value ?? new Runners({ labels: {} }));
  return { diagnostics: settle([...diagnostics, ...online], change.head.settings), plan, diff };
}
