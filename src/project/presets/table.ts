import { mergeOver, type Value } from '../../core/values.ts';
import type { Tree } from '../tree.ts';
import { defaultPreset } from './default.ts';
import { inferencexAugust } from './inferencex-2026-08.ts';
import { inferencexSeptember } from './inferencex-2026-09.ts';
import { inferencexOctober } from './inferencex-2026-10.ts';
import { inferencexNovember } from './inferencex-2026-11.ts';

/** Newest first, after the default: of those that match a repository, the first is chosen. */
export const PRESETS = {
  default: defaultPreset,
  'inferencex-2026-11': inferencexNovember,
  'inferencex-2026-10': inferencexOctober,
  'inferencex-2026-09': inferencexSeptember,
  'inferencex-2026-08': inferencexAugust,
};
export type PresetName = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

export const recognisePreset = (tree: Tree): PresetName =>
  PRESET_NAMES.find((name) => PRESETS[name].matches?.(tree)) ?? 'default';

/** All that a preset sets, without the settings' own defaults. */
export const presetValues = (preset: PresetName): Value =>
  structuredClone([...defaultPreset.layers, ...PRESETS[preset].layers].reduce<Value>(mergeOver, { preset }));
