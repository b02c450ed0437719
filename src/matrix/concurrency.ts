import { isSingleNode, type LocatedEntry } from '../project/configs/entries.ts';
import type { Config } from '../project/configs/master.schema.ts';
import { combinationCount } from '../project/configs/params.ts';

export interface ConcurrencyFilter {
  stepSize?: number;
  minConc?: number;
  maxConc?: number;
  /** Keeps only these. */
  conc?: number[];
}

/** Multiplies from `start`, and always ends on `end`. */
export function range(start: number, end: number, step = 2): number[] {
  const values: number[] = [];
  for (let value = start; value < end; value *= step) values.push(value);
  return [...values, end];
}

/** The concurrencies that an entry runs under a filter. */
export function concurrencies({ entry, scenario }: LocatedEntry, filter: ConcurrencyFilter = {}): number[] {
  const { stepSize, minConc = 1, maxConc = Infinity, conc } = filter;
  const { 'conc-list': list, 'conc-start': start = 1, 'conc-end': end = start } = entry;
  const fixed = scenario === 'fixed-seq-len';
  let values: number[];
  if (!list && fixed && isSingleNode(entry)) {
    values = end < minConc ? [] : range(Math.max(start, minConc), Math.min(end, maxConc), stepSize);
  } else {
    const highEnough = (list ?? range(start, end, stepSize)).filter((value) => value >= minConc);
    values = highEnough.filter((value) => value <= maxConc);
    if (fixed && highEnough.length > 0 && values.length === 0) values = [maxConc];
  }
  return conc ? values.filter((value) => conc.includes(value)) : values;
}

/** An entry's points, without expanding it. */
export const pointsIn = (config: Config, located: LocatedEntry): number =>
  concurrencies(located).length * combinationCount(config, located);
