import type { Diagnostic } from '../core/diagnostic.ts';
import { FindingsError } from '../core/failures.ts';
import type { Diff } from '../plan/diff/diff.ts';
import { openChange, type ChangeOptions } from '../plan/open.ts';
import type { Plan } from '../plan/plan.schema.ts';
import type { Context } from '../ports/context.ts';
import type { Registry } from '../ports/registry.ts';
import type { Project } from '../project/project.ts';
import { Runners } from '../project/runners/runners.ts';
import { checkChange, type CheckResult, type RuleOptions } from './check-change.ts';
import { finalizeDiagnostics } from './finalize.ts';
import { checkImagesOnline } from './rules/image-online.ts';

export type CheckOptions = ChangeOptions & RuleOptions;

export interface CheckReport {
  diagnostics: Diagnostic[];
  /** Absent where the jobs can't be worked out. */
  plan?: Plan;
  diff: Diff;
}

type CheckedHead = CheckResult & { head?: Project };

/** Settings that can't be read leave nothing to check, but are findings too. */
function tryToCheck(context: Context, options: CheckOptions): CheckedHead {
  try {
    const change = openChange(context, options);
    return { ...checkChange(change, options), head: change.head };
  } catch (error) {
    if (!(error instanceof FindingsError)) throw error;
    return { diagnostics: error.diagnostics, diff: { configs: [], faults: [] }, configs: [] };
  }
}

function resultOf({ diagnostics, plan, diff, head }: CheckedHead, more: Diagnostic[] = []): CheckReport {
  return {
    diagnostics: head ? finalizeDiagnostics([...diagnostics, ...more], head.settings) : diagnostics,
    plan,
    diff,
  };
}

export const check = (context: Context, options: CheckOptions): CheckReport => resultOf(tryToCheck(context, options));

/** The same, and asks the registries about the images of the configs that are judged. */
export async function checkWithRegistry(
  context: Context,
  options: CheckOptions,
  registry: Registry,
): Promise<CheckReport> {
  const judged = tryToCheck(context, options);
  const runners = judged.head?.runners.value ?? new Runners({ labels: {} });
  return resultOf(judged, await checkImagesOnline(registry, judged.configs, runners));
}
