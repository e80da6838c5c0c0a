/** The place at which a parser gave up. */
export interface Site {
  /** What the parser calls the fault. */
  code: string;
  lines: readonly string[];
  index: number;
  /** The line up to that place, and from there on. */
  before: string;
  rest: string;
}

/** A common mistake in a file's syntax. Its words never quote the file, which may hold a credential. */
export interface Slip {
  fits(site: Site): boolean;
  cause: string;
  remedy: string | ((site: Site) => string);
  /** `lines` gives the file's lines without the slip, or nothing if more than one thing could have been meant. */
  mend?: { change: string; lines(site: Site): string[] | undefined };
}

export const lineOf = ({ before, rest }: Site): string => before + rest;

/** The mend that rewrites only the line of the fault. */
export function inLine(change: string, rewrite: (site: Site) => string | undefined): Slip["mend"] {
  return {
    change,
    lines(site) {
      const line = rewrite(site);
      return line === undefined || line === lineOf(site) ? undefined : site.lines.with(site.index, line);
    },
  };
}

/** The mend that replaces what stands at the fault. */
export const replacing = (change: string, pattern: RegExp, replacement: string): Slip["mend"] =>
  inLine(change, ({ before, rest }) => before + rest.replace(pattern, replacement));
