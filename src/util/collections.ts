/** Groups and their items keep the order of `items`. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A comparison by a text, in the order of its code units and not of a locale. */
export function byText<Item>(key: (item: Item) => string): (a: Item, b: Item) => number {
  return (a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b));
}

/** The value under a key, made on first use. */
export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = create();
  map.set(key, value);
  return value;
}

/** The first item for each key. */
export const distinctBy = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] =>
  [...groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1));
