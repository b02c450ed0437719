import path from 'node:path';
import { scalarsIn } from '../../../yaml/nodes.ts';
import { entrySettings } from '../../configs/entries.ts';
import { RECIPE_VARIABLES } from '../../configs/reference-rules.ts';
import type { Settings } from '../../settings/settings.schema.ts';
import type { RecipeBinding } from './binding.ts';

const SETTING = new RegExp(`^(${RECIPE_VARIABLES.join('|')})=`);

/** A value may start with the recipe folder, with srt-slurm's own `recipes/`, or with neither. */
function referenceOf(written: string, settings: Settings['recipes']): string {
  const root = path.posix.join(settings.root, '/');
  return written.startsWith(root) || written.startsWith('/') ? written : root + written.replace(/^recipes\//, '');
}

/** `CONFIG_FILE=` and `EVAL_CONFIG_FILE=` among a role's `additional-settings`. */
export const configFileBinding: RecipeBinding = {
  ofEntry: (_config, located, settings) =>
    entrySettings(located)
      .filter(({ name }) => RECIPE_VARIABLES.includes(name))
      .map(({ name, value: written, path }) => ({
        reference: referenceOf(written, settings),
        written,
        path,
        bundleMeans: 'base',
        forEvals: name === 'EVAL_CONFIG_FILE',
      })),
  inConfig: (config, settings) =>
    scalarsIn(config).flatMap(({ text }) =>
      SETTING.test(text) ? referenceOf(text.replace(SETTING, ''), settings) : [],
    ),
};
