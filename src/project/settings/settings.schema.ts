import Type, { type Static } from 'typebox';
import { validated } from '../../core/json.ts';
import { defineValidator, fields } from '../../core/schema/define.ts';
import { mergeOver, type Value } from '../../core/values.ts';
import { approvalFields, approvalPresets } from './approvals.schema.ts';
import { jobResultFields, jobResultPresets } from './job-results.schema.ts';
import { launchFields, launchPresets } from './launch.schema.ts';
import { planningFields, planningPresets } from './planning.schema.ts';
import { PRESETS, type PresetName } from './presets.schema.ts';
import { pullRequestFields, pullRequestPresets } from './pull-requests.schema.ts';
import { refreshFields, refreshPresets } from './refresh.schema.ts';
import { resultFields, resultPresets } from './results.schema.ts';
import { workflowFields } from './workflows.schema.ts';

/** Plans carry a copy, so a setting that is added later needs a default or must be optional. */
export const Settings = fields(
  {
    version: Type.Integer({ minimum: 1, maximum: 1, default: 1, description: 'The format of this file' }),
    preset: Type.Enum(PRESETS, { default: 'default', description: 'The shipped settings that this file adjusts' }),
    ...planningFields,
    ...launchFields,
    ...jobResultFields,
    ...resultFields,
    ...workflowFields,
    ...pullRequestFields,
    ...approvalFields,
    ...refreshFields,
  },
  { title: 'sweepgate settings' },
);
export type Settings = Static<typeof Settings>;

export const settingsValidator = defineValidator(Settings);

const groups = [
  planningPresets,
  launchPresets,
  jobResultPresets,
  resultPresets,
  pullRequestPresets,
  approvalPresets,
  refreshPresets,
];

function preset(name: PresetName): { values: Value; settings: Settings } {
  const layers = ['default' as const, name].flatMap((layer) => groups.map((group) => group[layer] ?? {}));
  const values = layers.reduce<Value>(mergeOver, { preset: name });
  return { values, settings: validated(`the preset ${name}`, structuredClone(values), settingsValidator) };
}

/** What each preset sets, and that with all defaults. The build works these out, so most runs need no validator. */
export const presets = Object.fromEntries(PRESETS.map((name) => [name, preset(name)])) as Record<
  PresetName,
  ReturnType<typeof preset>
>;

export const published = { settings: Settings };
