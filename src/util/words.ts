/** The words of a list that is parted by white space, which keeps a long table short. */
export const wordList = (list: string): string[] => list.trim().split(/\s+/);

export const words = (list: string): ReadonlySet<string> => new Set(wordList(list));

/** Turns a table of lists round: from each word to the key of its row. */
export function rowOfWord<Key extends string>(rows: Readonly<Partial<Record<Key, string>>>): ReadonlyMap<string, Key> {
  const entries = Object.entries(rows) as [Key, string][];
  return new Map(entries.flatMap(([key, list]) => wordList(list).map((word) => [word, key] as const)));
}
