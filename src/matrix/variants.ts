// A variant is a config's rows with one choice of parameters and settings.
import { cached, groupBy, without } from '../core/collections.ts';
import { canonical, digestOf } from '../core/digest.ts';
import { isMap, ownValue } from '../core/values.ts';
import { shortened } from '../core/wording.ts';
import { entriesOf, entrySettings, isSingleNode, roleSettings, type LocatedEntry } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { axesOf } from '../project/configs/params.ts';
import { concurrencies } from './concurrency.ts';
import type { SourcedRow } from './row.ts';
import type { Role } from '../project/configs/master.schema.ts';

const LONGEST_VALUE = 40;
const LONGEST_NAME = 100;

/** By name, after the role if the entry has two. */
function settingsOf({ entry }: LocatedEntry): Map<string, string> {
  const holders: Record<string, Pick<Role, 'additional-settings'> | undefined> = isSingleNode(entry)
    ? { '': entry }
    : { '': entry.worker, 'prefill.': entry.prefill, 'decode.': entry.decode };
  return new Map(
    Object.entries(holders).flatMap(([prefix, holder = {}]) =>
      roleSettings(holder).map(({ name, value }) => [prefix + name, value] as const),
    ),
  );
}

function apartFromSettings(located: LocatedEntry): string {
  const shared = without(located.entry, 'conc-list', 'conc-start', 'conc-end', 'params', 'additional-settings');
  const fields = Object.entries(shared).map(([name, value]) => [
    name,
    isMap(value) ? without(value, 'additional-settings') : value,
  ]);
  return canonical([located.scenario === 'fixed-seq-len' && located.item, Object.fromEntries(fields)]);
}

/** Entries that share no concurrency are parts of one curve, as with a recipe for each concurrency. */
function tellingSettings(alike: LocatedEntry[]): string[] {
  const points = alike.flatMap((located) => concurrencies(located));
  if (new Set(points).size === points.length) return [];
  const all = alike.map(settingsOf);
  const names = new Set(all.flatMap((settings) => [...settings.keys()]));
  return [...names].filter((name) => new Set(all.map((settings) => settings.get(name))).size > 1);
}

/** The names that tell a config's variants apart. Those of settings are by the entry's path. */
interface Varying {
  params: string[];
  settings: Map<string, string[]>;
}

const known = new WeakMap<NamedConfig, Varying>();

function varyingIn({ key, config }: NamedConfig): Varying {
  const entries = entriesOf(key, config);
  const axes = entries.map((located) => new Map(axesOf(config, located)));
  const varies = (name: string): boolean =>
    new Set(axes.flatMap((own) => own.get(name)?.map(String) ?? [undefined])).size > 1;
  const hasSettings = entries.some((located) => entrySettings(located).length > 0);
  const groups = hasSettings ? [...groupBy(entries, apartFromSettings).values()] : [];
  const settings = groups.flatMap((alike) => {
    const names = tellingSettings(alike);
    return alike.map(({ path }) => [path.join(), names] as const);
  });
  return { params: [...new Set(axes.flatMap((own) => [...own.keys()]))].filter(varies), settings: new Map(settings) };
}

/** Texts that differ still do so when they are cut. */
const cutTo = (length: number, text: string): string =>
  text.length > length ? `${shortened(text, length - 6)}${digestOf(text).slice(0, 6)}` : text;

const pairText = (name: string, value: string): string =>
  `${name}=${cutTo(LONGEST_VALUE, /^[^\s\p{C}]+$/u.test(value) ? value : JSON.stringify(value))}`;

/** Such as `max-num-seqs=64`: what a row has that other rows of its config differ in. Undefined if there is nothing. */
export function variantName({ row, config, located }: SourcedRow): string | undefined {
  const { params, settings } = cached(known, config, () => varyingIn(config));
  const pairs = [
    ...params.map((name) => [name, ownValue(row.params, name)?.toString()] as const),
    ...(settings.get(located.path.join()) ?? []).map((name) => [name, settingsOf(located).get(name)] as const),
  ];
  const texts = pairs.flatMap(([name, value]) => (value === undefined ? [] : pairText(name, value)));
  return cutTo(LONGEST_NAME, texts.join(' ')) || undefined;
}
