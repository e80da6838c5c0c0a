/** A set from a list that is parted by white space, which keeps a long table short. */
export const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Turns a table of lists round: from each word to the key of its row. */
export function rowOfWord<Key extends string>(rows: Readonly<Partial<Record<Key, string>>>): ReadonlyMap<string, Key> {
  const entries = Object.entries(rows) as [Key, string][];
  return new Map(entries.flatMap(([key, list]) => [...words(list)].map((word) => [word, key] as const)));
}
