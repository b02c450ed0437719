import type { Diagnostic } from '../core/diagnostic.ts';
import { FindingsError } from '../core/failures.ts';
import type { Change } from '../plan/change.ts';
import { openChange, type ChangeOptions } from '../plan/open.ts';
import type { Context } from '../ports/context.ts';
import type { Registry } from '../ports/registry.ts';
import { checkChange, type CheckResult, type RuleOptions } from './check-change.ts';
import { asPreexisting } from './check-configs.ts';
import { finalizeDiagnostics } from './finalize.ts';
import { checkImagesOnline, imagesNotLookedUp, newImages } from './rules/image-online.ts';
import { configRulesOf } from './rules/table.ts';

export type CheckOptions = ChangeOptions & RuleOptions;

export type CheckReport = Omit<CheckResult, 'configs' | 'touched'>;

type MoreRules = (checked: CheckResult, change: Change) => Diagnostic[] | Promise<Diagnostic[]>;

/** Opens the change and runs the rules that need no network, and then `more`. */
export async function runCheck(context: Context, options: CheckOptions, more?: MoreRules): Promise<CheckReport> {
  try {
    const change = openChange(context, options);
    const checked = checkChange(change, options, { ...context, rules: await configRulesOf(change.head) });
    const found = [...checked.diagnostics, ...((await more?.(checked, change)) ?? [])];
    return { ...checked, diagnostics: finalizeDiagnostics(found, change.head.settings) };
  } catch (error) {
    // Settings that can't be used, or too many points, leave nothing to check, but are findings too.
    if (!(error instanceof FindingsError)) throw error;
    return { diagnostics: error.diagnostics, diff: { configs: [], faults: [] } };
  }
}

/** Asks the registry, if there is one, about the images of the checked configs. */
export const check = (context: Context, options: CheckOptions, registry?: Registry): Promise<CheckReport> =>
  runCheck(context, options, async ({ configs, touched, plan }, change) => {
    if (!registry) return imagesNotLookedUp(touched, change);
    // An image that the change neither brings nor runs may have been deleted long ago.
    const swept = new Set(plan?.jobs.map(({ config }) => config));
    const brought = new Set(touched.flatMap((named) => newImages(named, change)).map(({ reference }) => reference));
    const isOld = ({ config = '', subject = '', severity }: Diagnostic): boolean =>
      !options.all && severity !== 'notice' && !swept.has(config) && !brought.has(subject);
    const found = await checkImagesOnline(registry, configs, change.head);
    return found.map((diagnostic) => (isOld(diagnostic) ? asPreexisting(diagnostic) : diagnostic));
  });
