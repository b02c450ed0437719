import { without } from '../core/collections.ts';
import { InputError, valueUnless, type Result } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';
import { entriesOf, isSingleNode, rowRoles, type LocatedEntry } from '../project/configs/entries.ts';
import type { Role } from '../project/configs/master.schema.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { OWN_FILE_FIELDS } from '../project/configs/own-files.ts';
import type { Project } from '../project/project.ts';
import type { Recipes } from '../project/recipes/recipes.ts';
import type { Runners } from '../project/runners/runners.ts';
import type { Variables } from '../project/variables.ts';
import { concurrencies, type ConcurrencyFilter } from './concurrency.ts';
import { dramFields } from './dram.ts';
import { FIELDS } from './fields.ts';
import { nodeCount } from './node-count.ts';
import { referenceFaults } from './recipes/point-recipe.ts';
import type { AgenticRow, Row } from './row.schema.ts';
import { isAgentic, isMultiNode, sequenceName, type SourcedRow } from './row.ts';
import type { Params } from '../project/configs/own-engine.schema.ts';
import { combinationsOf } from '../project/configs/params.ts';
import { dependsOnConcurrency } from '../project/configs/serve.ts';
import { ownValue } from '../core/values.ts';

const CONTEXT_MARGIN = 256;
export const MOST_ROWS = 100_000;
const SPARSE_FIELDS = FIELDS.filter(({ sparse }) => sparse).map(({ name }) => name);

export interface RowFilter extends ConcurrencyFilter {
  scenarios?: readonly string[];
  seqLens?: string[];
  maxTp?: number;
  maxEp?: number;
  /** Keeps the rows that have one of the given values for each of the names. */
  param?: [name: string, value: string][];
  /** Repeats each row for these, in place of the config's label. */
  runnerNames?: string[];
}

type Unnamed<R> = R extends unknown ? Omit<R, 'conc' | 'exp-name'> : never;

function roleName(role: Role): string {
  const degree = (name: string, value = 1): string => (value === 1 ? '' : name + value);
  const marks = degree('ep', role.ep) + (role['dp-attn'] ? 'dpa' : '') + degree('dwdp', role['dwdp-size']);
  return `${role['num-worker']}x${role.tp}${marks}`;
}

function agenticName(row: AgenticRow, conc: number): string {
  const backend = row['kv-offload-backend']?.name;
  const kv = backend === undefined ? 'kvnone' : `kv${row['kv-offloading']}-${backend}`;
  const parts = isMultiNode(row)
    ? [`p${roleName(row.prefill)}`, `d${roleName(row.decode)}`, `conc${conc}`, backend && kv]
    : [`tp${row.tp}`, `conc${conc}`, kv, row['spec-decoding'] !== 'none' && `spec-${row['spec-decoding']}`];
  return [row['model-prefix'], ...parts].filter(Boolean).join('_');
}

/** An entry's references to fragments, from the project root and by their fields. Each must lead to a recipe. */
function fragmentReferences(named: NamedConfig, located: LocatedEntry, recipes: Recipes): Result<Variables> {
  const uses = recipes.ofEntry(named.config, located);
  const faults = uses.flatMap((used) => referenceFaults(named, used, recipes));
  return valueUnless(faults, Object.fromEntries(uses.map(({ path, reference }) => [path.at(-1), reference])));
}

/** Everything that an entry's rows have in common. Fields of the config and the entry pass through unless named here. */
function sharedFields(
  named: NamedConfig,
  located: LocatedEntry,
  runners: Runners,
  project: Project,
): Result<Unnamed<Row>> {
  const { config } = named;
  const { entry } = located;
  const shared: Record<string, unknown> = Object.assign(
    without(
      config,
      'scenarios',
      'multinode',
      'disagg',
      'requires',
      'reference',
      'repeats',
      'thresholds',
      'latency-target',
      'params',
      'srt-recipe-dir',
      ...OWN_FILE_FIELDS,
    ),
    without(entry, 'conc-list', 'conc-start', 'conc-end', 'worker', 'num-nodes', 'params'),
    isSingleNode(entry) ? {} : rowRoles(entry),
  );
  if (config.multinode || located.scenario === 'fixed-seq-len') shared.disagg = config.disagg;
  if (located.scenario === 'fixed-seq-len') {
    const { item } = located;
    Object.assign(shared, item, { 'max-model-len': item.isl + item.osl + CONTEXT_MARGIN });
  } else {
    const dram = dramFields(named, located, runners, project.settings);
    if (dram.error) return dram;
    Object.assign(shared, dram.value, {
      duration: project.settings.rows['agentic-seconds'],
      'scenario-type': located.scenario,
    });
  }
  for (const name of SPARSE_FIELDS) if (shared[name] === false) delete shared[name];
  if (config['srt-recipe-dir'] !== undefined) {
    const references = fragmentReferences(named, located, project.recipes);
    if (references.error) return references;
    Object.assign(shared, references.value);
  }
  if (config.multinode && project.settings.rows['node-count']) {
    const nodes = nodeCount(
      { row: rowAt(shared as Unnamed<Row>, config.runner, [1]), config: named, located },
      project,
    );
    if (nodes.error) return nodes;
    shared['node-count'] = nodes.value;
  }
  return { value: shared as Unnamed<Row> };
}

function rowAt(shared: Unnamed<Row>, runner: string, conc: number[]): Row {
  const [first = 0] = conc;
  const row = Object.assign({}, shared, { runner, conc: 'prefill' in shared || shared.serve ? conc : first }) as Row;
  row['exp-name'] = isAgentic(row) ? agenticName(row, first) : `${row['model-prefix']}_${sequenceName(row)}`;
  if (!isAgentic(row)) row['run-eval'] = false;
  return row;
}

function rowsOf(shared: Unnamed<Row>, values: number[], names: string[]): Row[] {
  const { serve } = shared;
  if (!('prefill' in shared) && !serve)
    return values.flatMap((conc) => names.map((name) => rowAt(shared, name, [conc])));
  const sharesServer = 'isl' in shared && !(serve && dependsOnConcurrency(serve));
  const batches = sharesServer ? [values] : values.map((conc) => [conc]);
  return names.flatMap((name) => batches.map((batch) => rowAt(shared, name, batch)));
}

export const hasParam = (params: Params | undefined, [name, value]: [string, string]): boolean =>
  ownValue(params, name)?.toString() === value;

const isWanted = (params: Params | undefined, { param = [] }: RowFilter): boolean =>
  param.every(([name]) => param.some((pair) => pair[0] === name && hasParam(params, pair)));

/** The entry after filtering, or undefined if the filter drops it. */
function narrowed(located: LocatedEntry, filter: RowFilter): LocatedEntry | undefined {
  if (filter.scenarios && !filter.scenarios.includes(located.scenario)) return undefined;
  if (located.scenario !== 'fixed-seq-len') return located;
  if (filter.seqLens && !filter.seqLens.includes(sequenceName(located.item))) return undefined;
  const { entry } = located;
  if (!isSingleNode(entry)) return located;
  if (entry.tp > (filter.maxTp ?? Infinity)) return undefined;
  return { ...located, entry: { ...entry, ep: Math.min(entry.ep, filter.maxEp ?? Infinity) } };
}

/** An entry's rows, before any is picked for evals. */
export function expandEntry(
  project: Project,
  named: NamedConfig,
  located: LocatedEntry,
  filter: RowFilter = {},
): Result<SourcedRow[]> {
  const { runners } = project;
  if (runners.error) return runners;
  const values = concurrencies(located, filter);
  if (values.length === 0) return { value: [] };
  const shared = sharedFields(named, located, runners.value, project);
  if (shared.error) return shared;
  const names = filter.runnerNames ?? [named.config.runner];
  const rows = combinationsOf(named.config, located)
    .filter((params) => isWanted(params, filter))
    .flatMap((params) => rowsOf(params ? { ...shared.value, params } : shared.value, values, names));
  return { value: rows.map((row) => ({ row, config: named, located })) };
}

/** A config's rows, of all four kinds. */
function expand(project: Project, named: NamedConfig, filter: RowFilter): Result<SourcedRow[]> {
  if (project.runners.error) return project.runners;
  const entries = entriesOf(named.key, named.config).flatMap((written) => narrowed(written, filter) ?? []);
  return allOf(entries.map((located) => expandEntry(project, named, located, filter)));
}

const allOf = (results: Result<SourcedRow[]>[]): Result<SourcedRow[]> =>
  valueUnless(
    results.flatMap(({ error }) => error ?? []),
    results.flatMap(({ value }) => value ?? []),
  );

/** The rows of several configs in order, or every reason why some can't be given. */
export function expandAll(
  project: Project,
  keys: readonly string[],
  filterFor: (named: NamedConfig) => RowFilter | undefined = () => ({}),
): Result<SourcedRow[]> {
  let count = 0;
  const results = keys.map((key): Result<SourcedRow[]> => {
    const { value: named, error: faults } = project.masters.config(key);
    if (!named) return { error: faults };
    const filter = filterFor(named);
    const rows = filter ? expand(project, named, filter) : { value: [] };
    count += rows.value?.length ?? 0;
    if (count > MOST_ROWS)
      throw new InputError(`the selection has more rows than the limit of ${formatNumber(MOST_ROWS)}; narrow it`);
    return rows;
  });
  return allOf(results);
}
