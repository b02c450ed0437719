import { cross } from 'd3-array';
import type { LocatedEntry } from './entries.ts';
import type { Config } from './master.schema.ts';
import type { Params, ParamValue } from './own-engine.schema.ts';

type Axis = [name: string, values: ParamValue[]];

/** An entry's parameters over its config's, each with all its values. */
export function axesOf(config: Config, { entry }: LocatedEntry): Axis[] {
  if (!config.params && !entry.params) return [];
  return Object.entries({ ...config.params, ...entry.params }).map(([name, values]) => [name, [values].flat()]);
}

export const combinationCount = (config: Config, located: LocatedEntry): number =>
  axesOf(config, located).reduce((count, [, values]) => count * values.length, 1);

/** Every combination of an entry's values, with the last axis changing first. Without parameters, one undefined. */
export function combinationsOf(config: Config, located: LocatedEntry): (Params | undefined)[] {
  return axesOf(config, located).reduce<(Params | undefined)[]>(
    (earlier, [name, values]) => cross(earlier, values, (params, value) => ({ ...params, [name]: value })),
    [undefined],
  );
}

/** `max-num-seqs` as `MAX_NUM_SEQS`. */
export const asVariable = (name: string): string => name.replace(/\W/g, '_').toUpperCase();

/** Reads `name=value`. Undefined for other text. */
export function pairIn(text: string): [name: string, value: string] | undefined {
  const [, name, value = ''] = /^([^=\s]+)=(.*)$/s.exec(text) ?? [];
  return name === undefined ? undefined : [name, value];
}
