import { without } from '../core/collections.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { InputError, valueUnless, type Result } from '../core/failures.ts';
import { formatNumber } from '../core/wording.ts';
import { entriesOf, isSingleNode, rowRoles, type LocatedEntry } from '../project/configs/entries.ts';
import type { Role, Scenario } from '../project/configs/master.schema.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Project } from '../project/project.ts';
import type { Runners } from '../project/runners/runners.ts';
import { concurrencies, type ConcurrencyFilter } from './concurrency.ts';
import { dramBudget, nodeCount } from './hardware.ts';
import type { AgenticRow, Row } from './row.schema.ts';
import { isAgentic, isMultiNode, sequenceName, type SourcedRow } from './row.ts';

const CONTEXT_MARGIN = 256;
const MOST_ROWS = 100_000;

export interface RowFilter extends ConcurrencyFilter {
  scenarios?: readonly Scenario[];
  seqLens?: string[];
  maxTp?: number;
  maxEp?: number;
  /** Repeats each row for these, in place of the config's label. */
  runnerNames?: string[];
}

type Unnamed<R> = R extends unknown ? Omit<R, 'conc' | 'exp-name'> : never;

function roleName(role: Role): string {
  return `${role['num-worker']}x${role.tp}${role.ep === 1 ? '' : `ep${role.ep}`}${role['dp-attn'] ? 'dpa' : ''}`;
}

function agenticName(row: AgenticRow, conc: number): string {
  const backend = row['kv-offload-backend']?.name;
  const kv = backend === undefined ? 'kvnone' : `kv${row['kv-offloading']}-${backend}`;
  const parts = isMultiNode(row)
    ? [`p${roleName(row.prefill)}`, `d${roleName(row.decode)}`, `conc${conc}`, backend && kv]
    : [`tp${row.tp}`, `conc${conc}`, kv, row['spec-decoding'] !== 'none' && `spec-${row['spec-decoding']}`];
  return [row['model-prefix'], ...parts].filter(Boolean).join('_');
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
    without(config, 'scenarios', 'multinode', 'disagg', 'requires'),
    without(entry, 'conc-list', 'conc-start', 'conc-end', 'worker', 'num-nodes'),
    isSingleNode(entry) ? {} : rowRoles(entry),
  );
  if (config.multinode || located.scenario === 'fixed-seq-len') shared.disagg = config.disagg;
  if (located.scenario === 'fixed-seq-len') {
    const { isl, osl } = located;
    Object.assign(shared, { isl, osl, 'max-model-len': isl + osl + CONTEXT_MARGIN });
  } else {
    const offloads = shared['kv-offloading'] === 'dram';
    const utilization = located.dramUtilization ?? 1;
    const dram = offloads ? dramBudget(named, located, utilization, runners, project.settings) : { value: 0 };
    if (dram.error) return dram;
    Object.assign(shared, {
      'total-cpu-dram-gb': dram.value,
      duration: project.settings.rows['agentic-seconds'],
      'scenario-type': located.scenario,
    });
  }
  if (config.multinode && project.settings.rows['node-count']) {
    const nodes = nodeCount(named, located, runners, project.recipes);
    if (nodes.error) return nodes;
    shared['node-count'] = nodes.value;
  }
  return { value: shared as Unnamed<Row> };
}

function rowAt(shared: Unnamed<Row>, runner: string, conc: number[]): Row {
  const [first = 0] = conc;
  const row = Object.assign({}, shared, { runner, conc: 'prefill' in shared ? conc : first }) as Row;
  row['exp-name'] = isAgentic(row) ? agenticName(row, first) : `${row['model-prefix']}_${sequenceName(row)}`;
  if (!isAgentic(row)) row['run-eval'] = false;
  return row;
}

function rowsOf(shared: Unnamed<Row>, values: number[], names: string[]): Row[] {
  if (!('prefill' in shared)) return values.flatMap((conc) => names.map((name) => rowAt(shared, name, [conc])));
  const batches = 'isl' in shared ? [values] : values.map((conc) => [conc]);
  return names.flatMap((name) => batches.map((batch) => rowAt(shared, name, batch)));
}

/** The entry after filtering, or undefined if the filter drops it. */
function narrowed(located: LocatedEntry, filter: RowFilter): LocatedEntry | undefined {
  if (filter.scenarios && !filter.scenarios.includes(located.scenario)) return undefined;
  if (located.scenario !== 'fixed-seq-len') return located;
  if (filter.seqLens && !filter.seqLens.includes(sequenceName(located))) return undefined;
  const { entry } = located;
  if (!isSingleNode(entry)) return located;
  if (entry.tp > (filter.maxTp ?? Infinity)) return undefined;
  return { ...located, entry: { ...entry, ep: Math.min(entry.ep, filter.maxEp ?? Infinity) } };
}

/** A config's rows, of all four kinds, before any is picked for evals. */
export function expand(project: Project, named: NamedConfig, filter: RowFilter = {}): Result<SourcedRow[]> {
  const runners = project.runners;
  if (runners.error) return runners;
  const rows: SourcedRow[] = [];
  const faults: Diagnostic[] = [];
  for (const located of entriesOf(named.key, named.config).flatMap((written) => narrowed(written, filter) ?? [])) {
    const values = concurrencies(located, filter);
    if (values.length === 0) continue;
    const shared = sharedFields(named, located, runners.value, project);
    if (shared.error) faults.push(...shared.error);
    else
      for (const row of rowsOf(shared.value, values, filter.runnerNames ?? [named.config.runner]))
        rows.push({ row, config: named, located });
  }
  return valueUnless(faults, rows);
}

/** The rows of several configs in order, or every reason why some can't be given. */
export function expandAll(
  project: Project,
  keys: readonly string[],
  filterFor: (named: NamedConfig) => RowFilter | undefined,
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
  const faults = results.flatMap((result) => result.error ?? []);
  const rows = results.flatMap((result) => result.value ?? []);
  return valueUnless(faults, rows);
}
