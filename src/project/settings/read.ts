import path from 'node:path';
import { PRESET_SETTINGS, settingsValidator, type Settings } from '#schemas/project/settings/settings.schema.ts';
import type { Result } from '../../core/failures.ts';
import { isMap, mergeOver, valueAt } from '../../core/values.ts';
import { readFileAs } from '../../yaml/typed.ts';
import { PRESET_NAMES, presetValues, type PresetName } from '../presets/table.ts';
import type { Tree } from '../tree.ts';
import { withoutOverriddenVariables } from './environment.ts';

export const SETTINGS_FILE = 'configs/sweepgate.yaml';

export const presetSettings = (preset: PresetName): Settings => structuredClone(PRESET_SETTINGS[preset]);

/** At the repository root, or in a folder where some preset keeps the project. */
export function findSettingsFile(tree: Tree): string | undefined {
  const roots = Object.values(PRESET_SETTINGS).flatMap(({ paths }) => paths.roots);
  return ['.', ...roots]
    .map((root) => path.posix.join(root, SETTINGS_FILE))
    .find((file) => tree.read(file) !== undefined);
}

/** Where the settings are, or would be. */
export const settingsFileOf = (tree: Tree): string => findSettingsFile(tree) ?? SETTINGS_FILE;

/** The settings of a revision: its file, if it has one, over a preset. `preset` overrules the file's choice. */
export function readSettings(tree: Tree, preset?: PresetName): Result<Settings> {
  const file = findSettingsFile(tree);
  const bytes = file === undefined ? undefined : tree.read(file);
  if (file === undefined || !bytes) return { value: presetSettings(preset ?? 'default') };
  return readFileAs(file, bytes, settingsValidator, (written) => {
    const chosen = preset ?? PRESET_NAMES.find((name) => name === valueAt(written, 'preset')) ?? 'default';
    const base = withoutOverriddenVariables(presetValues(chosen), written);
    return mergeOver(base, preset && isMap(written) ? { ...written, preset } : written);
  });
}
