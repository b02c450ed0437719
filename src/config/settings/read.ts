import path from 'node:path';
import type { Attempt } from '../../diagnostics/diagnostic.ts';
import { Document } from '../../document/document.ts';
import { asShape } from '../../document/json.ts';
import { readAs } from '../../document/typed.ts';
import { isMap, mergeOver, valueAt, type Value } from '../../document/values.ts';
import type { Tree } from '../tree.ts';
import { PRESETS, type PresetName } from './presets.schema.ts';
import { presetGroups, settingsShape, type Settings } from './settings.schema.ts';

export const SETTINGS_FILE = 'configs/sweepgate.yaml';

function presetValues(preset: PresetName): Value {
  const layers = ['default' as const, preset].flatMap((name) => presetGroups.map((group) => group[name] ?? {}));
  return structuredClone(layers.reduce<Value>(mergeOver, { preset }));
}

export function presetSettings(preset: PresetName): Settings {
  return asShape(`the preset ${preset}`, presetValues(preset), settingsShape);
}

/** At the repository root, or in a folder where some preset keeps the project. */
export function findSettingsFile(tree: Tree): string | undefined {
  const presets = presetGroups.flatMap((group) => Object.values(group));
  const roots = presets
    .flatMap((values) => valueAt(values, 'paths', 'roots') ?? [])
    .filter((root) => typeof root === 'string');
  return ['.', ...roots]
    .map((root) => path.posix.join(root, SETTINGS_FILE))
    .find((file) => tree.stamp(file) !== undefined);
}

/** The settings of a revision: its file, if it has one, over a preset. `preset` overrules the file's choice. */
export function readSettings(tree: Tree, preset?: PresetName): Attempt<Settings> {
  const file = findSettingsFile(tree);
  const bytes = file === undefined ? undefined : tree.read(file);
  if (file === undefined || !bytes) return { value: presetSettings(preset ?? 'default') };
  const { value: document, faults } = Document.read(file, bytes);
  if (!document) return { faults };

  const read = readAs(document, [], settingsShape, 'config/schema', (written) => {
    const chosen = preset ?? PRESETS.find((name) => name === valueAt(written, 'preset')) ?? 'default';
    return mergeOver(presetValues(chosen), preset && isMap(written) ? { ...written, preset } : written);
  });
  const all = [...document.repeatedKeys(), ...(read.faults ?? [])];
  return all.length > 0 ? { faults: all } : read;
}
