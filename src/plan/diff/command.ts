import { FindingsError } from '../../core/failures.ts';
import type { Context } from '../../ports/context.ts';
import type { Change } from '../change.ts';
import { openChange, type ChangeOptions } from '../open.ts';
import { changesBeyond, diffChange, type ConfigDiff } from './diff.ts';
import { sharedChanges, type SharedChange } from './shared.ts';

/** The configs whose points differ. It fails rather than leave out one that it can't read. */
export function fullDiff(change: Change): ConfigDiff[] {
  const { configs, faults } = diffChange(change);
  const { head } = change;
  const unreadableRecipes = configs.flatMap(({ config }) => {
    const framework = head.masters.fieldText(config, 'framework') ?? '';
    if (head.settings.recipes['foreign-frameworks'].includes(framework)) return [];
    return head.referencesOf(config).flatMap((reference) => head.recipes.file(reference)?.error ?? []);
  });
  const all = [...(head.missingConfigs() ?? []), ...faults, ...unreadableRecipes];
  if (all.length > 0) throw new FindingsError(all);
  return configs;
}

/** What `diff --format json` prints. */
export interface DiffReport {
  configs: ConfigDiff[];
  shared: (Omit<SharedChange, 'input'> & { name: string })[];
}

export function diff(context: Context, options: ChangeOptions): DiffReport {
  const change = openChange(context, options);
  const configs = fullDiff(change);
  return { configs, shared: sharedChanges(change).map(({ input, ...counts }) => ({ name: input.name, ...counts })) };
}

/** A line for each config in which more than the `allowed` fields changed, and for each other shared thing. */
export function beyondAllowed({ configs, shared }: DiffReport, allowed: string[]): string[] {
  const ofConfigs = configs.flatMap((config) => {
    const others = changesBeyond(config, allowed);
    return others.length > 0 ? `  ${config.config}: ${others.join(', ')}` : [];
  });
  return [...ofConfigs, ...shared.filter(({ name }) => !allowed.includes(name)).map(({ name }) => `  ${name}`)];
}
