// What our rows say beyond the viewer's fields. It is in one mapping, since the viewer takes flat fields for figures.
import { definedFields, isMap, type ValueMap } from '../../core/values.ts';
import { isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { roleSettings } from '../../project/configs/entries.ts';
import type { Outcome } from '../outcome.schema.ts';

export const OWN_FIELD = 'sweepgate';
const OWN_FACTS_VERSION = 1;
/** A baseline is there to show what a new image changes, also where a setting names it. */
const NAMES_AN_IMAGE = /(^|_)IMAGE$/;

type RanJob = { job: Job; outcome?: Outcome };

export const clusterOf = ({ job, outcome }: RanJob): string | undefined =>
  outcome?.cluster ?? (job.clusters.length === 1 ? job.clusters[0] : undefined);

function settingsOf({ row }: Job): ValueMap | undefined {
  const holders = isMultiNode(row) ? { 'prefill.': row.prefill, 'decode.': row.decode } : { '': row };
  const settings = Object.entries(holders).flatMap(([prefix, holder]: [string, Parameters<typeof roleSettings>[0]]) =>
    roleSettings(holder).flatMap(({ name, value }) =>
      NAMES_AN_IMAGE.test(name) ? [] : [[prefix + name, value] as const],
    ),
  );
  return settings.length > 0 ? Object.fromEntries(settings) : undefined;
}

export function ownFactsOf(ran: RanJob): ValueMap {
  const { config, row } = ran.job;
  const facts = { config, cluster: clusterOf(ran), settings: settingsOf(ran.job), recipe: row['srt-recipe'] };
  return { [OWN_FIELD]: definedFields({ version: OWN_FACTS_VERSION, ...facts }) };
}

/** Undefined for a row of the API, of another program or of an earlier release. */
export function ownFactsIn(row: ValueMap): ValueMap | undefined {
  const facts = row[OWN_FIELD];
  return isMap(facts) ? facts : undefined;
}
