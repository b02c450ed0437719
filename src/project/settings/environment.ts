import { PRESET_SETTINGS, type Settings } from '#schemas/project/settings/settings.schema.ts';
import { without } from '../../core/collections.ts';
import { isMap, mergeOver, valueAt, type Value } from '../../core/values.ts';
import type { Variables } from '../variables.ts';

const SCOPES = ['single-node', 'multi-node'] as const;
export type Scope = (typeof SCOPES)[number];

/** The variables for all jobs, overridden by those for single-node or multi-node ones. */
const variablesIn = ({ env }: Settings['launch'], scope: Scope): Variables => ({
  ...(without(env, ...SCOPES) as Variables),
  ...env[scope],
});

/** The variables of `launch.env` for one kind of job. The runner's own value overrides one that only the preset set. */
export function variablesFor({ launch, preset }: Settings, scope: Scope, ofRunner: Variables): Variables {
  const variables = variablesIn(launch, scope);
  const ofPreset = variablesIn(PRESET_SETTINGS[preset].launch, scope);
  const overridden = Object.keys(ofPreset).filter((name) => ofRunner[name] && variables[name] === ofPreset[name]);
  return without(variables, ...overridden);
}

/**
 * Removes from a preset's `single-node` and `multi-node` the variables that the user's file sets for all jobs.
 * Otherwise the preset's narrower value would override the user's.
 */
export function withoutOverriddenVariables(preset: Value, written: Value): Value {
  const env = valueAt(written, 'launch', 'env');
  if (!isMap(env)) return preset;
  const removed = Object.fromEntries(Object.keys(without(env, ...SCOPES)).map((name) => [name, null]));
  return mergeOver(preset, { launch: { env: Object.fromEntries(SCOPES.map((scope) => [scope, removed])) } });
}
