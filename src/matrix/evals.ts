import { EVAL_FIELDS, type Row } from '#schemas/matrix/row.schema.ts';
import { groupBy, without } from '../core/collections.ts';
import { ownValue } from '../core/values.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import {
  atConcurrencies,
  best,
  concurrenciesOf,
  highestConcurrency,
  isAgentic,
  isMultiNode,
  scenarioName,
  topologyOf,
  withRowFields,
  type SourcedRow,
} from './row.ts';

const DEFAULT_SUITE = { framework: 'lm-eval', suite: '' };

function vendorSuite(row: Row, { evals }: Settings): typeof DEFAULT_SUITE | undefined {
  return isAgentic(row) ? ownValue(evals['vendor-suites'], row['model-prefix']) : undefined;
}

const isEvaluable = (row: Row, { evals }: Settings): boolean =>
  isAgentic(row) || scenarioName(row) === evals['seq-len'];

function picked(sourced: SourcedRow, settings: Settings, allConcurrencies = false): SourcedRow {
  const { row } = sourced;
  const { framework, suite } = vendorSuite(row, settings) ?? DEFAULT_SUITE;
  const atWhich = allConcurrencies ? { 'eval-all-concs': true } : { 'eval-conc': highestConcurrency(row) };
  return withRowFields(sourced, {
    'run-eval': true,
    ...(isMultiNode(row) ? atWhich : {}),
    ...(settings.rows['eval-suite'] ? { 'eval-framework': framework, 'eval-suite': suite } : {}),
  });
}

/** The same text for rows that may compete for a pick, and undefined for a row that can't be picked. */
function pickGroup(row: Row, settings: Settings, withAgentic: boolean): string | undefined {
  if (!isEvaluable(row, settings) || (isAgentic(row) && !withAgentic)) return undefined;
  const series = [scenarioName(row), row.model, row.runner, row.framework, row.precision];
  if (!isMultiNode(row) && isAgentic(row)) return JSON.stringify(series);
  if (highestConcurrency(row) < settings.evals['min-conc']) return undefined;
  const layout = isMultiNode(row)
    ? [row.prefill['num-worker'], row.prefill.tp, row.decode['num-worker'], row.decode.tp, row.decode.ep]
    : row['dp-attn'];
  return JSON.stringify([...series, row['spec-decoding'], layout]);
}

type Group = [SourcedRow, ...SourcedRow[]];

/** Multi-node rows compete only if their whole topology is equal, which is slow to work out and seldom needed. */
function byTopology(rows: Group): Group[] {
  if (rows.length === 1 || !isMultiNode(rows[0].row)) return [rows];
  return [...groupBy(rows, ({ row }) => topologyOf(row)).values()];
}

function picksIn(candidates: Group): SourcedRow[] {
  const [{ row: first }] = candidates;
  if (isMultiNode(first) || isAgentic(first)) return [best(candidates, highestConcurrency)];
  const values = [...new Set(candidates.map(({ row }) => highestConcurrency(row)))].sort((a, b) => a - b);
  const chosen = [values.at(-1), values[Math.floor(values.length / 2)]];
  return candidates.filter(({ row }) => chosen.includes(highestConcurrency(row)));
}

/** Sets `run-eval` on every row. Agentic rows without a vendor suite are picked only `withAgentic`. */
export function pickEvals(rows: SourcedRow[], settings: Settings, withAgentic = false): SourcedRow[] {
  const ordinary = rows.filter(({ row }) => !vendorSuite(row, settings));
  const groups = groupBy(ordinary, ({ row }) => pickGroup(row, settings, withAgentic));
  groups.delete(undefined);
  const picks = new Set([...groups.values()].flatMap(byTopology).flatMap(picksIn));
  return rows.map((sourced) =>
    picks.has(sourced) || vendorSuite(sourced.row, settings)
      ? picked(sourced, settings)
      : withRowFields(sourced, { 'run-eval': false }),
  );
}

/** Picks every row that can be evaluated. Multi-node rows of one topology share one deployment, so they merge. */
function pickAll(rows: SourcedRow[], settings: Settings): SourcedRow[] {
  const merges = (row: Row): boolean => isMultiNode(row) && !vendorSuite(row, settings);
  const evaluable = rows.filter(({ row }) => isEvaluable(row, settings));
  const groups = groupBy(evaluable, (sourced) => (merges(sourced.row) ? topologyOf(sourced.row) : sourced));
  return [...groups.values()].map((group) => {
    const [first] = group;
    const conc = [...new Set(group.flatMap(({ row }) => concurrenciesOf(row)))].sort((a, b) => a - b);
    return picked(atConcurrencies(first, conc), settings, !isAgentic(first.row));
  });
}

export function evalOnly(rows: SourcedRow[]): SourcedRow[] {
  return rows.filter(({ row }) => row['run-eval']).map((sourced) => withRowFields(sourced, { 'eval-only': true }));
}

/** The eval-only rows for a selection: the default picks, or with `all`, every row that can be evaluated. */
export function evalRows(rows: SourcedRow[], settings: Settings, all: boolean): SourcedRow[] {
  return evalOnly(all ? pickAll(rows, settings) : pickEvals(rows, settings, true));
}

/** A row as `--no-evals` would have given it. */
export function withoutEvals(sourced: SourcedRow): SourcedRow {
  const row = without(sourced.row, ...EVAL_FIELDS) as Row;
  return { ...sourced, row: isAgentic(row) ? row : { ...row, 'run-eval': false } };
}
