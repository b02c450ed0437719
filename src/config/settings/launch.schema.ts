import type { PresetValues } from './presets.schema.ts';

export const launchFields = {};

export const launchPresets: PresetValues = {};
