import { groupBy } from '../../core/collections.ts';
import { canonical } from '../../core/digest.ts';
import type { ValueMap } from '../../core/values.ts';
import { clusterLabel } from '../../project/runners/runners.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { ownFactsIn } from '../rows/own-facts.ts';
import { numberOf } from '../rows/read.ts';
import type { BaselineRow } from './baseline.ts';
import { acceleratorIn, hardwareOf } from './hardware.ts';
import { agrees, pointKeyOf, PREFERRED_FIELDS, wordOf, type PointKey } from './point-key.ts';

type Words = (string | undefined)[];

/** All of a row that decides whether it matches, besides its concurrency. */
export interface DescribedRow extends PointKey {
  /** Absent in the API's rows, which have only the prefix. */
  model?: string;
  label: string;
  roleHardware: Words;
  /** Only in our own rows. */
  own?: { cluster?: string; settings: string; preferred: Words };
  preferred: Words;
}

/** Undefined for a row that doesn't say enough. */
export function describedRow(row: ValueMap, settings: Settings): DescribedRow | undefined {
  const pointKey = pointKeyOf(row, settings);
  if (!pointKey) return undefined;
  const facts = ownFactsIn(row);
  const [model, label = ''] = [wordOf(row.model), wordOf(row.hw ?? row.hardware)];
  const prefix = wordOf(row.infmax_model_prefix ?? row.model_prefix ?? row.model);
  return {
    key: pointKey.key,
    details: pointKey.details,
    model: facts || model !== prefix ? model : undefined,
    label,
    roleHardware: [row.prefill_hw, row.decode_hw].map(wordOf),
    own: facts && {
      cluster: wordOf(facts.cluster),
      settings: canonical(facts.settings ?? {}),
      preferred: [facts.config, facts.recipe, facts.cluster].map(wordOf),
    },
    preferred: PREFERRED_FIELDS.map((field) => wordOf(row[field])),
  };
}

const differ = (first: string | undefined, second: string | undefined): boolean =>
  first !== undefined && second !== undefined && first !== second;

/** A launcher may have written the path of its local copy in place of the model's name. */
function isSameModel({ model }: DescribedRow, found: DescribedRow): boolean {
  return !differ(model, found.model) || (!found.own && !!found.model?.startsWith('/') && !model?.startsWith('/'));
}

function isSameHardware(wanted: DescribedRow, found: DescribedRow): boolean {
  const [cluster, theirs] = [wanted.own?.cluster, found.own?.cluster];
  if (wanted.roleHardware.some((name, role) => differ(name, found.roleHardware[role]))) return false;
  if (wanted.label === found.label && cluster === theirs) return true;
  const accelerator = ({ label, own }: DescribedRow): string | undefined =>
    acceleratorIn(label) ?? acceleratorIn(own?.cluster);
  if (differ(accelerator(wanted), accelerator(found))) return false;
  if (!found.own) return hardwareOf(wanted.label) === hardwareOf(found.label);
  if (wanted.label === found.label) return true;
  const isWholeCluster = [wanted.label, found.label].includes(clusterLabel(cluster ?? ''));
  return cluster !== undefined && cluster === theirs && (isWholeCluster || accelerator(wanted) === accelerator(found));
}

const matches = (wanted: DescribedRow, found: DescribedRow): boolean =>
  agrees(wanted, found) &&
  !differ(wanted.own?.settings, found.own?.settings) &&
  isSameModel(wanted, found) &&
  isSameHardware(wanted, found);

/** For each word in turn, drops the rows that have another, unless no row has it. Rows without such words stay. */
function preferring(
  rows: BaselineRow[],
  wanted: Words,
  wordsOf: (row: BaselineRow) => Words | undefined,
): BaselineRow[] {
  return wanted.reduce((left, word, index) => {
    const alike = left.filter((row) => !wordsOf(row) || wordsOf(row)?.[index] === word);
    return alike.some(wordsOf) ? alike : left;
  }, rows);
}

/** One run's row. Of several dates, the newest. Undefined if rows with different figures remain. */
function rowOfRun(rows: BaselineRow[], tieBreakers: Words): BaselineRow | undefined {
  if (rows.length === 1) return rows[0];
  const newest = rows.reduce((latest, { date = '' }) => (date > latest ? date : latest), '');
  const current = rows.filter(({ date = '' }) => date === newest);
  const [first, ...others] = preferring(current, tieBreakers, ({ described, fingerprint }) => [
    described.model,
    fingerprint,
    described.label,
  ]);
  return others.every(({ samples }) => canonical(samples) === canonical(first?.samples)) ? first : undefined;
}

export type Match = BaselineRow[] | 'absent' | 'ambiguous';

/** Looks up a point by the identity fields of its row, and gives its row of each run that has one. */
export function matcherOf(rows: BaselineRow[], settings: Settings): (identity: ValueMap) => Match {
  const byKey = groupBy(rows, ({ described }) => described.key);
  return (identity) => {
    const wanted = describedRow(identity, settings);
    const found =
      wanted &&
      byKey
        .get(wanted.key)
        ?.filter(({ described, conc }) => conc === numberOf(identity.conc) && matches(wanted, described));
    if (!wanted || !found?.length) return 'absent';
    const rank = found.reduce((lowest, row) => Math.min(lowest, row.rank), Infinity);
    const firstRanked = found.filter((row) => row.rank === rank);
    const ofConfig = preferring(firstRanked, wanted.own?.preferred ?? [], ({ described }) => described.own?.preferred);
    const alike = preferring(ofConfig, wanted.preferred, ({ described }) => described.preferred);
    const tieBreakers = [wanted.model, wordOf(identity.recipe_fingerprint), wanted.label];
    const chosen = Array.from(groupBy(alike, ({ run }) => run).values(), (ofRun) => rowOfRun(ofRun, tieBreakers));
    return chosen.some(Boolean) ? chosen.filter((row) => row !== undefined) : 'ambiguous';
  };
}
