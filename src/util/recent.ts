/** A map that forgets its oldest keys, so that memory does not grow with a log. It keeps at least `capacity`. */
export interface Recent<Key, Value> {
  readonly capacity: number;
  young: Map<Key, Value>;
  old: Map<Key, Value> | undefined;
  /** How many keys the bound has pushed out. */
  forgotten: number;
}

export function newRecent<Key, Value>(capacity: number): Recent<Key, Value> {
  return { capacity, young: new Map(), old: undefined, forgotten: 0 };
}

export function recall<Key, Value>({ young, old }: Recent<Key, Value>, key: Key): Value | undefined {
  return young.get(key) ?? old?.get(key);
}

export function remembers<Key, Value>({ young, old }: Recent<Key, Value>, key: Key): boolean {
  return young.has(key) || old?.has(key) === true;
}

export function remember<Key, Value>(recent: Recent<Key, Value>, key: Key, value: Value): void {
  if (recent.young.size >= recent.capacity) {
    recent.forgotten += recent.old?.size ?? 0;
    [recent.old, recent.young] = [recent.young, new Map()];
  }
  recent.young.set(key, value);
}

export function forget<Key, Value>({ young, old }: Recent<Key, Value>, key: Key): void {
  young.delete(key);
  old?.delete(key);
}

/** The values, oldest first. */
export function recallAll<Key, Value>({ young, old }: Recent<Key, Value>): Value[] {
  return [...new Map([...(old ?? []), ...young]).values()];
}

/** Forgets all but the latest keys. */
export function keepLatest<Key, Value>(recent: Recent<Key, Value>, size: number): void {
  recent.young = new Map([...(recent.old ?? []), ...recent.young].slice(-size));
  recent.old = undefined;
}
