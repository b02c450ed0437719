import { groupBy } from '../core/collections.ts';
import type { Row } from './row.schema.ts';
import {
  atConcurrencies,
  best,
  isMultiNode,
  lowestConcurrency,
  topologyOf,
  withRowFields,
  type SourcedRow,
} from './row.ts';

/** An eval-only row merges neither with a benchmark nor with another suite. */
const shapeOf = (row: Row): string =>
  topologyOf(row) + (row['eval-only'] ? JSON.stringify([row['eval-framework'], row['eval-suite']]) : '');

/** Keeps the row with the lowest concurrency of each topology, in place. It inherits its group's eval pick. */
export function trim(rows: SourcedRow[], keepsSuite = true): SourcedRow[] {
  const kept = new Map<SourcedRow, SourcedRow>();
  for (const group of groupBy(rows, ({ row }) => shapeOf(row)).values()) {
    const lowest = best(group, (row) => -lowestConcurrency(row));
    const conc = lowestConcurrency(lowest.row);
    const pick = group.find(({ row }) => row['run-eval'])?.row;
    const { 'eval-framework': framework, 'eval-suite': suite } = pick ?? {};
    const inherited = {
      ...(pick ? { 'run-eval': true } : {}),
      ...(pick && isMultiNode(pick) && !pick['eval-all-concs'] ? { 'eval-conc': conc } : {}),
      ...(framework === undefined || !keepsSuite ? {} : { 'eval-framework': framework, 'eval-suite': suite }),
    };
    kept.set(lowest, withRowFields(atConcurrencies(lowest, [conc]), inherited));
  }
  return rows.flatMap((sourced) => kept.get(sourced) ?? []);
}
