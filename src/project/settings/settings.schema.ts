import Type, { type Static } from 'typebox';
import { validated } from '../../core/json.ts';
import { defineValidator, fields } from '../../core/schema/define.ts';
import { PRESET_NAMES, presetValues, type PresetName } from '../presets/table.ts';
import { jobResultFields } from './job-results.schema.ts';
import { launchFields } from './launch.schema.ts';
import { planningFields } from './planning.schema.ts';
import { pullRequestFields } from './pull-requests.schema.ts';
import { refreshFields } from './refresh.schema.ts';
import { resultFields } from './results.schema.ts';
import { workflowFields } from './workflows.schema.ts';

/** Plans carry a copy, so a setting that is added later needs a default or must be optional. */
export const Settings = fields(
  {
    version: Type.Integer({ minimum: 1, maximum: 1, default: 1, description: 'The format of this file' }),
    preset: Type.Enum(PRESET_NAMES, { default: 'default', description: 'The shipped settings that this file adjusts' }),
    ...planningFields,
    ...launchFields,
    ...jobResultFields,
    ...resultFields,
    ...workflowFields,
    ...pullRequestFields,

    ...refreshFields,
  },
  { title: 'sweepgate settings' },
);
export type Settings = Static<typeof Settings>;

export const settingsValidator = defineValidator(Settings);

/** Each preset with all defaults. The build works these out, so a project without a settings file needs no validator. */
export const PRESET_SETTINGS = Object.fromEntries(
  PRESET_NAMES.map((name) => [name, validated(`the preset ${name}`, presetValues(name), settingsValidator)]),
) as Record<PresetName, Settings>;

export const published = { settings: Settings };
