import type { ValueMap } from '../../core/values.ts';

export const PRESETS = ['default', 'inferencex-2026-09', 'inferencex-2026-08'] as const;
export type PresetName = (typeof PRESETS)[number];

/** What the presets say about one group of settings. `default` lies under the others, and the user's file over all. */
export type PresetValues = Partial<Record<PresetName, ValueMap>>;
