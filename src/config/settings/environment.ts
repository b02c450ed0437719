import { isMap, mergeOver, valueAt, without, type Value } from '../../document/values.ts';
import type { Settings } from './settings.schema.ts';

const JOB_KINDS = ['single-node', 'multi-node'] as const;

/** The variables of `launch.env` for one kind of job. Those for the kind beat those for all jobs. */
export function variablesFor({ launch: { env } }: Settings, kind: (typeof JOB_KINDS)[number]): Record<string, string> {
  return { ...(without(env, ...JOB_KINDS) as Record<string, string>), ...env[kind] };
}

/** A preset's values less its variables for one kind of job that the user's file sets for all, which they would beat. */
export function withoutOverriddenVariables(preset: Value, written: Value): Value {
  const env = valueAt(written, 'launch', 'env');
  if (!isMap(env)) return preset;
  const removed = Object.fromEntries(Object.keys(without(env, ...JOB_KINDS)).map((name) => [name, null]));
  return mergeOver(preset, { launch: { env: Object.fromEntries(JOB_KINDS.map((kind) => [kind, removed])) } });
}
