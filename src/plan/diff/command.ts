import { FindingsError } from '../../core/failures.ts';
import type { Context } from '../../ports/context.ts';
import type { Change } from '../change.ts';
import { openChange, type ChangeOptions } from '../open.ts';
import { changesBeyond, diffChange, type ConfigDiff } from './diff.ts';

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

export const diff = (context: Context, options: ChangeOptions): ConfigDiff[] => fullDiff(openChange(context, options));

/** A line for each config in which more than the `allowed` fields changed. */
export function beyondAllowed(configs: ConfigDiff[], allowed: string[]): string[] {
  return configs.flatMap((config) => {
    const others = changesBeyond(config, allowed);
    return others.length > 0 ? `  ${config.config}: ${others.join(', ')}` : [];
  });
}
