import { isMap, mergeOver, valueAt, without, type Value } from '../../document/values.ts';
import type { Variables } from '../variables.ts';
import { presets, type Settings } from './settings.schema.ts';

const JOB_KINDS = ['single-node', 'multi-node'] as const;
type JobKind = (typeof JOB_KINDS)[number];

/** Those for the kind beat those for all jobs. */
const merged = ({ env }: Settings['launch'], kind: JobKind): Variables => ({
  ...(without(env, ...JOB_KINDS) as Variables),
  ...env[kind],
});

/** The variables of `launch.env` for one kind of job. A value that only the preset chose gives way to the runner's own. */
export function variablesFor({ launch, preset }: Settings, kind: JobKind, ofRunner: Variables): Variables {
  const [variables, shipped] = [merged(launch, kind), merged(presets[preset].settings.launch, kind)];
  return without(
    variables,
    ...Object.keys(shipped).filter((name) => ofRunner[name] && variables[name] === shipped[name]),
  );
}

/** A preset's values less its variables for one kind of job that the user's file sets for all, which they would beat. */
export function withoutOverriddenVariables(preset: Value, written: Value): Value {
  const env = valueAt(written, 'launch', 'env');
  if (!isMap(env)) return preset;
  const removed = Object.fromEntries(Object.keys(without(env, ...JOB_KINDS)).map((name) => [name, null]));
  return mergeOver(preset, { launch: { env: Object.fromEntries(JOB_KINDS.map((kind) => [kind, removed])) } });
}
