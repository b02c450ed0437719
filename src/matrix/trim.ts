import { groupBy } from '../core/collections.ts';
import {
  withRowFields,
  atConcurrencies,
  best,
  isMultiNode,
  lowestConcurrency,
  topologyOf,
  type SourcedRow,
} from './row.ts';

/** One row per topology, at its lowest concurrency and in that row's position. It inherits an eval pick from its group. */
export function trim(rows: SourcedRow[]): SourcedRow[] {
  const kept = new Map<SourcedRow, SourcedRow>();
  for (const group of groupBy(rows, ({ row }) => topologyOf(row)).values()) {
    const lowest = best(group, (row) => -lowestConcurrency(row));
    const conc = lowestConcurrency(lowest.row);
    const pick = group.find(({ row }) => row['run-eval'])?.row;
    const { 'eval-framework': framework, 'eval-suite': suite } = pick ?? {};
    const inherited = {
      ...(pick ? { 'run-eval': true } : {}),
      ...(pick && isMultiNode(pick) && !pick['eval-all-concs'] ? { 'eval-conc': conc } : {}),
      ...(framework === undefined ? {} : { 'eval-framework': framework, 'eval-suite': suite }),
    };
    kept.set(lowest, withRowFields(atConcurrencies(lowest, [conc]), inherited));
  }
  return rows.flatMap((sourced) => kept.get(sourced) ?? []);
}
