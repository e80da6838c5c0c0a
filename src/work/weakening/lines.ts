/** The lines that a change takes out of a file, and those that it puts in. */
export interface Lines {
  removed: string;
  added: string;
}

/** `pattern` must be global. */
export const countOf = (pattern: RegExp, text: string): number =>
  text === "" ? 0 : (text.match(pattern)?.length ?? 0);

/** How many more matches the change puts in than it takes out. */
export const gainOf = (pattern: RegExp, { removed, added }: Lines): number =>
  countOf(pattern, added) - countOf(pattern, removed);
