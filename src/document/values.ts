import { createHash } from 'node:crypto';
import type { ScalarNode, YamlNode } from './nodes.ts';

export type Value = string | number | boolean | null | Value[] | ValueMap;
export interface ValueMap {
  [key: string]: Value;
}

const NULLS = new Set(['', '~', 'null', 'Null', 'NULL']);
const TRUE = /^(true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const DECIMAL = /^[-+]?(0|[1-9][\d_]*|(\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?)$/;
const HEXADECIMAL = /^0x[\da-fA-F][\da-fA-F_]*$/;

export const isNull = (node: YamlNode): boolean =>
  node.kind === 'scalar' && node.plain && node.text.length <= 4 && NULLS.has(node.text);

export function booleanIn(text: string): boolean | undefined {
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

export function numberIn(text: string): number | undefined {
  return DECIMAL.test(text) || HEXADECIMAL.test(text) ? Number(text.replaceAll('_', '')) : undefined;
}

function scalarValue(node: ScalarNode): Value {
  if (!node.plain) return node.text;
  return isNull(node) ? null : (numberIn(node.text) ?? booleanIn(node.text) ?? node.text);
}

/** Sets a key that came from a file, where plain assignment of `__proto__` would change the object's prototype. */
export function setKey<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') Object.defineProperty(map, key, { value, enumerable: true, writable: true });
  else map[key] = value;
}

/** Looks up a name that came from a file or a label, which may be `constructor` or the like. */
export function ownValue<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** What a node means without a schema: as in PyYAML, except that times, dates and octal numbers stay text. */
export function valueOf(node: YamlNode): Value {
  if (node.kind === 'scalar') return scalarValue(node);
  if (node.kind === 'list') return node.items.map(valueOf);
  const map: ValueMap = {};
  node.pairs.forEach((pair, key) => setKey(map, key, valueOf(pair.value)));
  return map;
}

export function isMap(value: unknown): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: Value | undefined, ...keys: string[]): Value | undefined {
  return keys.reduce((inner, key) => (isMap(inner) ? ownValue(inner, key) : undefined), value);
}

/** Lays `over` on `base`: maps merge, lists and scalars replace, and null deletes. */
export function mergeOver(base: Value | undefined, over: Value): Value {
  if (!isMap(over)) return over;
  const merged: ValueMap = isMap(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(over)) {
    if (value === null) delete merged[key];
    else setKey(merged, key, mergeOver(ownValue(merged, key), value));
  }
  return merged;
}

/** JSON with sorted keys and no spaces: equal for equal values, however they were written. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isMap(value)) return JSON.stringify(value);
  let fields = '';
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) fields += `,${JSON.stringify(key)}:${canonical(value[key])}`;
  }
  return `{${fields.slice(1)}}`;
}

export const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The hex SHA-256 of a value's canonical JSON, with other characters than ASCII escaped as Python's json does. */
export function digestOf(value: unknown): string {
  return createHash('sha256')
    .update(canonical(value).replace(/[\u007f-\uffff]/g, escapeUnit))
    .digest('hex');
}

export function without<T extends object, K extends string>(value: T, ...keys: K[]): Omit<T, K> {
  const kept: Record<string, unknown> = {};
  for (const key of Object.keys(value)) if (!keys.includes(key as K)) kept[key] = value[key as keyof T];
  return kept as Omit<T, K>;
}

/** `Map.groupBy`, which Node 20 lacks. Groups keep the order of their first items. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
