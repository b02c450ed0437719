import { cached, without } from '../../core/collections.ts';
import type { Path } from '../../yaml/nodes.ts';
import type { Config, Entry, FixedItem, MultiNodeEntry, Role, SingleNodeEntry } from './master.schema.ts';

/** A search-space entry, with what it takes from the scenario item around it. Paths start at the config's key. */
export type LocatedEntry = { entry: Entry; path: Path } & (
  { scenario: 'fixed-seq-len'; item: FixedItem } | { scenario: 'agentic-coding'; dramUtilization: number | undefined }
);

const knownEntries = new WeakMap<Config, LocatedEntry[]>();

/** A config's entries in the order in which they expand. */
export const entriesOf = (key: string, config: Config): readonly LocatedEntry[] =>
  cached(knownEntries, config, () => locateEntries(key, config));

function locateEntries(key: string, { scenarios }: Config): LocatedEntry[] {
  const all: LocatedEntry[] = [];
  for (const [position, { 'search-space': entries, ...item }] of (scenarios['fixed-seq-len'] ?? []).entries()) {
    for (const [index, entry] of entries.entries()) {
      const path = [key, 'scenarios', 'fixed-seq-len', position, 'search-space', index];
      all.push({ scenario: 'fixed-seq-len', item, entry, path });
    }
  }
  for (const [item, agentic] of (scenarios['agentic-coding'] ?? []).entries()) {
    for (const [index, entry] of agentic['search-space'].entries()) {
      const path = [key, 'scenarios', 'agentic-coding', item, 'search-space', index];
      all.push({ scenario: 'agentic-coding', dramUtilization: agentic['dram-utilization'], entry, path });
    }
  }
  return all;
}

export const isSingleNode = (entry: Entry): entry is SingleNodeEntry => 'tp' in entry;

/** The roles as the entry writes them, each with its field name. */
export function writtenRoles(entry: Entry): [name: string, role: Role][] {
  if (isSingleNode(entry)) return [];
  const roles: [string, Role][] = [];
  for (const name of ['worker', 'prefill', 'decode'] as const) if (entry[name]) roles.push([name, entry[name]]);
  return roles;
}

/** The roles as rows carry them. A `worker` does both jobs, which a row shows as a decode role without workers. */
export function rowRoles({ worker, prefill, decode }: MultiNodeEntry): { prefill: Role; decode: Role } {
  if (worker) return { prefill: worker, decode: { ...without(worker, 'additional-settings'), 'num-worker': 0 } };
  if (prefill && decode) return { prefill, decode };
  throw new Error('a validated multi-node entry has its roles');
}

/** A single-node entry or row, or a role. */
export type Worker = Pick<Role, 'tp' | 'pp' | 'dcp-size' | 'pcp-size' | 'dwdp-size' | 'gpus-per-worker'>;

/** An entry's workers, each with its path from the config's key. */
export function workersOf({ entry, path }: LocatedEntry): { at: Path; worker: Worker }[] {
  if (isSingleNode(entry)) return [{ at: path, worker: entry }];
  return writtenRoles(entry).map(([name, worker]) => ({ at: [...path, name], worker }));
}

/** With `gpus-per-worker`, the launcher works out a job's nodes and memory, and its config and recipe need not. */
export const statesGpus = (located: LocatedEntry): boolean =>
  workersOf(located).some(({ worker }) => worker['gpus-per-worker'] !== undefined);

export function workerGpus(worker: Worker): number {
  return worker['gpus-per-worker'] ?? worker.tp * worker.pp * worker['pcp-size'] * (worker['dwdp-size'] ?? 1);
}

export const roleGpus = (role: Role): number => role['num-worker'] * workerGpus(role);

export interface RoleSetting {
  name: string;
  value: string;
  /** From the role. */
  path: Path;
}

/** Also for a single-node entry or row. */
export function roleSettings(role: Pick<Role, 'additional-settings'>): RoleSetting[] {
  return (role['additional-settings'] ?? []).map((text, index) => {
    const equals = text.indexOf('=');
    return { name: text.slice(0, equals), value: text.slice(equals + 1), path: ['additional-settings', index] };
  });
}

/** The settings of an entry, or of all its roles, with paths from the config's key. */
export function entrySettings({ entry, path }: LocatedEntry): RoleSetting[] {
  if (isSingleNode(entry)) return roleSettings(entry).map((own) => ({ ...own, path: path.concat(own.path) }));
  const settings: RoleSetting[] = [];
  for (const [role, written] of writtenRoles(entry)) {
    for (const setting of roleSettings(written))
      settings.push({ name: setting.name, value: setting.value, path: path.concat(role, setting.path) });
  }
  return settings;
}
