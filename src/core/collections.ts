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
