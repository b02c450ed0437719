import { EVAL_FIELDS, type Row } from '#schemas/matrix/row.schema.ts';
import { groupBy, without } from '../core/collections.ts';
import { canonical } from '../core/digest.ts';
import { ownValue } from '../core/values.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import { withoutCollisions } from './collisions.ts';
import { engineEnvironment, recipeOf } from './recipes/point-recipe.ts';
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

type Suite = Settings['evals']['vendor-suites'][string];
type Group = [SourcedRow, ...SourcedRow[]];

const DEFAULT_SUITE: Suite = { framework: 'lm-eval', suite: '' };

function vendorSuite(row: Row, { evals }: Settings): Suite | undefined {
  return evals.enabled && isAgentic(row) ? ownValue(evals['vendor-suites'], row['model-prefix']) : undefined;
}

/** The built-in launcher runs no evals. */
const isEvaluable = (row: Row, { evals }: Settings): boolean =>
  evals.enabled && !row.serve && (isAgentic(row) || scenarioName(row) === evals['seq-len']);

/** Whether a row can be picked for the default suite. */
const competes = (row: Row, settings: Settings): boolean =>
  isEvaluable(row, settings) && (settings.evals['every-agentic-series'] || !vendorSuite(row, settings));

function picked(
  sourced: SourcedRow,
  { framework, suite }: Suite,
  settings: Settings,
  allConcurrencies = false,
): SourcedRow {
  const { row } = sourced;
  const atWhich = allConcurrencies ? { 'eval-all-concs': true } : { 'eval-conc': highestConcurrency(row) };
  return withRowFields(sourced, {
    'run-eval': true,
    ...(isMultiNode(row) ? atWhich : {}),
    ...(settings.rows['eval-suite'] ? { 'eval-framework': framework, 'eval-suite': suite } : {}),
  });
}

/** Equal for the agentic rows that need only one pick between them. */
function agenticSeries(sourced: SourcedRow, project: Project): string {
  const { row } = sourced;
  const { 'every-agentic-series': isFine, 'by-engine-environment': byEnvironment } = project.settings.evals;
  return canonical([
    [row.model, row.runner, row.framework, row.precision],
    isFine && !isMultiNode(row) ? [row['spec-decoding'], row['dp-attn'], row.image] : [],
    byEnvironment ? engineEnvironment(recipeOf(sourced, project)) : [],
  ]);
}

/** The same text for rows that may compete for a pick, and undefined for a row that can't be picked. */
function pickGroup(sourced: SourcedRow, project: Project): string | undefined {
  const { row } = sourced;
  if (!isMultiNode(row) && isAgentic(row)) return agenticSeries(sourced, project);
  if (highestConcurrency(row) < project.settings.evals['min-conc']) return undefined;
  const series = [scenarioName(row), row.model, row.runner, row.framework, row.precision];
  const layout = isMultiNode(row)
    ? [row.prefill['num-worker'], row.prefill.tp, row.decode['num-worker'], row.decode.tp, row.decode.ep]
    : row['dp-attn'];
  return JSON.stringify([...series, row['spec-decoding'], layout]);
}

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

/** The rows that get the default suite, those on one node first. */
function defaultPicks(candidates: SourcedRow[], project: Project): Set<SourcedRow> {
  const groups = groupBy(candidates, (sourced) => pickGroup(sourced, project));
  groups.delete(undefined);
  const onOneNodeFirst = ({ row: a }: SourcedRow, { row: b }: SourcedRow): number => +isMultiNode(a) - +isMultiNode(b);
  const inMatrixOrder = (a: Group, b: Group): number => position(a) - position(b);
  const positions = new Map(candidates.map((sourced, index) => [sourced, index]));
  const position = ([first]: Group): number => positions.get(first) ?? 0;
  const picks = new Set(
    [...groups.values()].flatMap(byTopology).sort(inMatrixOrder).flatMap(picksIn).sort(onOneNodeFirst),
  );
  if (!project.settings.evals['every-agentic-series']) return picks;

  const multiNode = candidates.filter(({ row }) => isAgentic(row) && isMultiNode(row));
  for (const series of groupBy(multiNode, (sourced) => agenticSeries(sourced, project)).values())
    if (!series.some((sourced) => picks.has(sourced))) picks.add(best(series, highestConcurrency));
  return picks;
}

/** An eval-only row never has `require-power`, since an eval measures none. */
const asEvalOnly = (sourced: SourcedRow): SourcedRow => ({
  ...sourced,
  row: { ...without(sourced.row, 'require-power'), 'eval-only': true } as Row,
});

/**
 * Sets `run-eval` on every row. A pick that has a vendor suite keeps it, and gets an eval-only copy at the end. Unless
 * `every-agentic-series` is set, agentic rows without a vendor suite are picked only `withAgentic`.
 */
export function pickEvals(rows: SourcedRow[], project: Project, withAgentic = false): SourcedRow[] {
  const { settings } = project;
  const takesAgentic = withAgentic || settings.evals['every-agentic-series'];
  const candidates = rows.filter(({ row }) => competes(row, settings) && (takesAgentic || !isAgentic(row)));
  const picks = defaultPicks(candidates, project);
  const marked = rows.map((sourced) => {
    const suite = vendorSuite(sourced.row, settings) ?? (picks.has(sourced) ? DEFAULT_SUITE : undefined);
    return suite ? picked(sourced, suite, settings) : withRowFields(sourced, { 'run-eval': false });
  });
  const twice = [...picks].filter(({ row }) => vendorSuite(row, settings));
  const copies = twice.map((sourced) => asEvalOnly(picked(sourced, DEFAULT_SUITE, settings)));
  return withoutCollisions([...marked, ...copies], settings);
}

/** Picks every row that can be evaluated. Multi-node rows of one topology share one deployment, so they merge. */
export function pickAll(rows: SourcedRow[], settings: Settings): SourcedRow[] {
  const candidates = rows.filter(({ row }) => competes(row, settings));
  const groups = groupBy(candidates, (sourced) => (isMultiNode(sourced.row) ? topologyOf(sourced.row) : sourced));
  const byFirst = new Map([...groups.values()].map((group) => [group[0], group]));
  const all = rows.flatMap((sourced) => {
    const [suite, group] = [vendorSuite(sourced.row, settings), byFirst.get(sourced)];
    const conc = [...new Set(group?.flatMap(({ row }) => concurrenciesOf(row)))].sort((a, b) => a - b);
    return [
      ...(suite ? [picked(sourced, suite, settings)] : []),
      ...(group ? [picked(atConcurrencies(sourced, conc), DEFAULT_SUITE, settings, !isAgentic(sourced.row))] : []),
    ];
  });
  return withoutCollisions(all, settings);
}

export const evalOnly = (rows: SourcedRow[]): SourcedRow[] => rows.filter(({ row }) => row['run-eval']).map(asEvalOnly);

/** The eval-only rows for a selection: the default picks, or with `all`, every row that can be evaluated. */
export function evalRows(rows: SourcedRow[], project: Project, all: boolean): SourcedRow[] {
  return evalOnly(all ? pickAll(rows, project.settings) : pickEvals(rows, project, true));
}

/** A row as `--no-evals` would have given it. */
export function withoutEvals(sourced: SourcedRow): SourcedRow {
  const row = without(sourced.row, ...EVAL_FIELDS) as Row;
  return { ...sourced, row: isAgentic(row) ? row : { ...row, 'run-eval': false } };
}
