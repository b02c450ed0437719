import type { PresetValues } from './presets.schema.ts';

export const refreshFields = {};

export const refreshPresets: PresetValues = {};
