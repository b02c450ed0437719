import type { Diagnostic } from '../core/diagnostic.ts';
import { FindingsError, toResult } from '../core/failures.ts';
import { openChange, type ChangeOptions } from '../plan/open.ts';
import type { Context } from '../ports/context.ts';
import type { Registry } from '../ports/registry.ts';
import type { Project } from '../project/project.ts';
import { Runners } from '../project/runners/runners.ts';
import { checkChange, type CheckResult, type RuleOptions } from './check-change.ts';
import { finalizeDiagnostics } from './finalize.ts';
import { checkImagesOnline } from './rules/image-online.ts';

export type CheckOptions = ChangeOptions & RuleOptions;

export type CheckReport = Omit<CheckResult, 'configs'>;

/** Settings that can't be read leave nothing to check, but are findings too. */
function tryToCheck(context: Context, options: CheckOptions): CheckResult & { head?: Project } {
  const { value: change, error } = toResult(FindingsError, () => openChange(context, options));
  if (error) return { diagnostics: error.diagnostics, diff: { configs: [], faults: [] }, configs: [] };
  return { ...checkChange(change, options), head: change.head };
}

function resultOf({ head, ...found }: ReturnType<typeof tryToCheck>, more: Diagnostic[] = []): CheckReport {
  return head ? { ...found, diagnostics: finalizeDiagnostics([...found.diagnostics, ...more], head.settings) } : found;
}

export const check = (context: Context, options: CheckOptions): CheckReport => resultOf(tryToCheck(context, options));

/** The same, and asks the registries about the images of the checked configs. */
export async function checkWithRegistry(
  context: Context,
  options: CheckOptions,
  registry: Registry,
): Promise<CheckReport> {
  const checked = tryToCheck(context, options);
  const runners = checked.head?.runners.value ?? new Runners({ labels: {} });
  return resultOf(checked, await checkImagesOnline(registry, checked.configs, runners));
}
