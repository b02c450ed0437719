import { EVAL_FIELDS, type AgenticRow, type MultiNodeRow, type Row } from '#schemas/matrix/row.schema.ts';
import { without } from '../core/collections.ts';
import { canonical } from '../core/digest.ts';
import { roleSettings, type LocatedEntry } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Scope } from '../project/settings/environment.ts';
import type { Variables } from '../project/variables.ts';

/** A row with the config and the entry that it came from. */
export interface SourcedRow {
  row: Row;
  config: NamedConfig;
  located: LocatedEntry;
}

export const isMultiNode = (row: Row): row is MultiNodeRow => 'prefill' in row;
export const isAgentic = (row: Row): row is AgenticRow => 'scenario-type' in row;
export const concurrenciesOf = (row: Row): number[] => (Array.isArray(row.conc) ? row.conc : [row.conc]);

export function sequenceName({ isl, osl }: { isl: number; osl: number }): string {
  if (osl === 1024 && (isl === 1024 || isl === 8192)) return `${isl / 1024}k1k`;
  return `${isl}_${osl}`;
}

/** `1k1k`, `8k1k` or the like for a fixed row, else `agentic`. */
export const scenarioName = (row: Row): string => (isAgentic(row) ? 'agentic' : sequenceName(row));

/** Equal for rows that differ only in concurrency and evals. */
export function topologyOf(row: Row): string {
  return canonical(without(row, 'conc', 'exp-name', 'recipe-fingerprint', ...EVAL_FIELDS));
}

type Changes = Partial<Pick<Row, (typeof EVAL_FIELDS)[number] | 'recipe-fingerprint'>>;

export function withRowFields(sourced: SourcedRow, changes: Changes): SourcedRow {
  if (Object.entries(changes).every(([field, value]) => sourced.row[field as keyof Changes] === value)) return sourced;
  return { ...sourced, row: { ...sourced.row, ...changes } };
}

/** A row with other concurrencies. One that has no list of them stays as it is. */
export function atConcurrencies(sourced: SourcedRow, conc: number[]): SourcedRow {
  return Array.isArray(sourced.row.conc) ? { ...sourced, row: { ...sourced.row, conc } } : sourced;
}

/** The first of the rows with the highest score. */
export function best(rows: [SourcedRow, ...SourcedRow[]], score: (row: Row) => number): SourcedRow {
  return rows.reduce((leader, next) => (score(next.row) > score(leader.row) ? next : leader));
}

export const lowestConcurrency = (row: Row): number => Math.min(...concurrenciesOf(row));
export const highestConcurrency = (row: Row): number => Math.max(...concurrenciesOf(row));

/** The concurrencies that a job measures, or evaluates at. */
export const measuredConcurrencies = (row: Row): number[] =>
  row['eval-conc'] === undefined ? concurrenciesOf(row) : [row['eval-conc']];

/** What a row's job does, as the settings name it. */
export const workOf = (row: Row): 'fixed' | 'agentic' | 'eval' =>
  row['eval-only'] ? 'eval' : isAgentic(row) ? 'agentic' : 'fixed';

export const scopeOf = (row: Row): Scope => (isMultiNode(row) ? 'multi-node' : 'single-node');

/** The `additional-settings` of a row, or of both its roles. Of two with one name, the later wins. */
export function additionalSettingsOf(row: Row): Variables {
  const settings = (isMultiNode(row) ? [row.prefill, row.decode] : [row]).flatMap(roleSettings);
  return Object.fromEntries(settings.map(({ name, value }) => [name, value]));
}
