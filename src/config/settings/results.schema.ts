import Type from 'typebox';
import type { PresetValues } from './presets.schema.ts';

export const resultFields = {
  viewer: Type.Optional(
    Type.String({
      pattern: '^https?://[^\\s<>()]+$',
      description: 'The address of the results viewer, for unofficial-run links',
    }),
  ),
};

const inferencex = { viewer: 'https://inferencex.semianalysis.com' };

export const resultPresets: PresetValues = { 'inferencex-2026-09': inferencex, 'inferencex-2026-08': inferencex };
