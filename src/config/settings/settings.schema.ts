import Type, { type Static } from 'typebox';
import { defineShape, fields } from '../../document/define-shape.ts';
import { approvalFields, approvalPresets } from './approvals.schema.ts';
import { launchFields, launchPresets } from './launch.schema.ts';
import { planningFields, planningPresets } from './planning.schema.ts';
import { PRESETS } from './presets.schema.ts';
import { pullRequestFields, pullRequestPresets } from './pull-requests.schema.ts';
import { refreshFields, refreshPresets } from './refresh.schema.ts';
import { resultFields, resultPresets } from './results.schema.ts';

/** Plans carry a copy, so a setting that is added later needs a default or must be optional. */
export const Settings = fields(
  {
    version: Type.Integer({ minimum: 1, maximum: 1, default: 1, description: 'The format of this file' }),
    preset: Type.Enum(PRESETS, { default: 'default', description: 'The shipped settings that this file adjusts' }),
    ...planningFields,
    ...launchFields,
    ...resultFields,
    ...pullRequestFields,
    ...approvalFields,
    ...refreshFields,
  },
  { title: 'sweepgate settings' },
);
export type Settings = Static<typeof Settings>;

export const presetGroups = [
  planningPresets,
  launchPresets,
  resultPresets,
  pullRequestPresets,
  approvalPresets,
  refreshPresets,
];
export const settingsShape = defineShape(Settings);
export const published = { settings: Settings };
