export type Value = string | number | boolean | null | Value[] | ValueMap;
export interface ValueMap {
  [key: string]: Value;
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

export function isMap(value: unknown): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: Value | undefined, ...keys: string[]): Value | undefined {
  return keys.reduce((inner, key) => (isMap(inner) ? ownValue(inner, key) : undefined), value);
}

/** Merges `over` into a copy of `base`: maps merge, lists and scalars replace, and null deletes. */
export function mergeOver(base: Value | undefined, over: Value): Value {
  if (!isMap(over)) return over;
  const merged: ValueMap = isMap(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(over)) {
    if (value === null) delete merged[key];
    else setKey(merged, key, mergeOver(ownValue(merged, key), value));
  }
  return merged;
}

/** Like `mergeOver`, but null is a value as any other. */
export function overlay(base: Value | undefined, over: Value): Value {
  if (!isMap(over) || !isMap(base)) return over;
  const merged: ValueMap = { ...base };
  for (const [key, value] of Object.entries(over)) setKey(merged, key, overlay(ownValue(base, key), value));
  return merged;
}

export function definedFields(fields: Record<string, Value | undefined>): ValueMap {
  const defined: ValueMap = {};
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    if (value !== undefined) setKey(defined, key, value);
  }
  return defined;
}

export interface Leaf {
  /** The keys and indexes that lead to it. */
  keys: string[];
  value: string | number | boolean;
}

/** The scalars of a value, at any depth, that are `wanted` for their own key or for what they are. It `skips` mappings by their keys. */
export function leavesIn(
  whole: Value | undefined,
  wanted: (key: string, value: Leaf['value']) => boolean,
  skips?: (key: string) => boolean,
): Leaf[] {
  const found: Leaf[] = [];
  const keys: string[] = [];
  const visit = (value: Value | undefined): void => {
    if (value === undefined || value === null) return;
    if (typeof value !== 'object') {
      if (wanted(keys.at(-1) ?? '', value)) found.push({ keys: [...keys], value });
      return;
    }
    if (skips?.(keys.at(-1) ?? '')) return;
    for (const key of Object.keys(value)) {
      keys.push(key);
      visit((value as ValueMap)[key]);
      keys.pop();
    }
  };
  visit(whole);
  return found;
}
