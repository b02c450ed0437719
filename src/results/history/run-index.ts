// A file's index has what a comparison needs of its rows, and is quicker to read than they are.
import type { Entry, IndexGroup } from '#schemas/results/history/run.schema.ts';
import { groupBy, without } from '../../core/collections.ts';
import { canonical } from '../../core/digest.ts';
import { type ValueMap } from '../../core/values.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { metricsOf, samplesOf } from '../baseline/metrics.ts';
import { OWN_FIELD, ownFactsIn } from '../rows/own-facts.ts';
import { numberOf, textOf } from '../rows/read.ts';

/** An index serves the settings whose own metrics it has. */
export const indexedMetrics = ({ baseline }: Settings): string[] =>
  Object.entries(baseline.metrics).map(([name, { field = name, jobs }]) => `${name}: ${jobs} ${field}`);

/** What a row has in common with the others of its series. A fraction is always a figure. */
function sharedFields(row: ValueMap): ValueMap {
  const fields = Object.entries(without(row, 'conc', 'recipe_fingerprint', 'request_metrics'));
  const stated = fields.filter(([, value]) => typeof value !== 'number' || Number.isInteger(value));
  return { ...Object.fromEntries(stated), [OWN_FIELD]: without(ownFactsIn(row) ?? {}, 'repeats') };
}

export function indexOf(entries: Entry[], settings: Settings): IndexGroup[] {
  const rows = entries.map(({ row, source }) => ({ row, source, shared: sharedFields(row) }));
  return [...groupBy(rows, ({ shared }) => canonical(shared)).values()].map((group) => ({
    shared: group[0].shared,
    points: group.map(({ row, source }) => ({
      conc: numberOf(row.conc) ?? 0,
      fingerprint: textOf(row.recipe_fingerprint),
      source,
      samples: samplesOf(row, metricsOf(settings)),
    })),
  }));
}
