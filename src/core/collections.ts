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

/** The first item with each key. */
export const distinctBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** The map's value for a key, worked out the first time. */
export function cached<K, V>(
  known: Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown },
  key: K,
  work: () => V,
): V {
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as V;
}
