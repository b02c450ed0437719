import Type from 'typebox';
import { section } from '../../document/define-shape.ts';
import type { PresetValues } from './presets.schema.ts';

export const pullRequestFields = {
  'pull-requests': section(
    { 'drafts-sweep': Type.Boolean({ default: true, description: 'A labelled draft is swept' }) },
    'How pull requests start sweeps',
  ),
};

export const pullRequestPresets: PresetValues = {
  'inferencex-2026-08': { 'pull-requests': { 'drafts-sweep': false } },
};
