import type { Validator } from '../../core/schema/validator.ts';
import { isMap, type Value, type ValueMap } from '../../core/values.ts';
import { numberOf } from '../rows/read.ts';

/** A load generator whose saved output we read. */
export interface BenchmarkClient {
  /** Decides from a file's top-level object. */
  recognises(saved: ValueMap): boolean;
  /** The keys of the lists that the client needs. All other lists are emptied while reading. */
  lists?: string[];
  /** For a client that saves several runs in one object. */
  runsIn?(saved: ValueMap): ValueMap[];
  /** The fields that a run must have, by the client's own names. */
  validator: Validator<unknown>;
  /** A run by the names of schemas/result.json. What the run does not state is left out. */
  translate(run: ValueMap): ValueMap;
}

export const mapsIn = (list: Value | undefined): ValueMap[] => (Array.isArray(list) ? list.filter(isMap) : []);

/** Undefined unless both are numbers. */
export function calculate(
  first: Value | undefined,
  second: Value | undefined,
  how: (a: number, b: number) => number,
): number | undefined {
  const [a, b] = [numberOf(first), numberOf(second)];
  return a === undefined || b === undefined ? undefined : how(a, b);
}
export const sum = (a: number, b: number): number => a + b;
export const product = (a: number, b: number): number => a * b;

/** Adds a latency's statistics to `result`: `{ mean: 2 }` of `ttft` in seconds gives `mean_ttft_ms: 2000`. */
export function addLatency(result: ValueMap, name: string, statistics: Partial<ValueMap>, unitMs: number): void {
  for (const [statistic, value] of Object.entries(statistics))
    if (typeof value === 'number') result[`${statistic}_${name}_ms`] = value * unitMs;
}
