import type { PresetValues } from './presets.schema.ts';

export const approvalFields = {};

export const approvalPresets: PresetValues = {};
