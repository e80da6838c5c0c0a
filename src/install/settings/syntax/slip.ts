/** The place at which a parser gave up. */
export interface FaultPlace {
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
  fits(place: FaultPlace): boolean;
  cause: string;
  remedy: string | ((place: FaultPlace) => string);
  /** `lines` gives the file's lines without the slip, or nothing if more than one thing could have been meant. */
  mend?: { change: string; lines(place: FaultPlace): string[] | undefined };
}

export const lineOf = ({ before, rest }: FaultPlace): string => before + rest;

/** The mend that rewrites only the line of the fault. */
export function inLine(change: string, rewrite: (place: FaultPlace) => string | undefined): Slip["mend"] {
  return {
    change,
    lines(place) {
      const line = rewrite(place);
      return line === undefined || line === lineOf(place) ? undefined : place.lines.with(place.index, line);
    },
  };
}

/** The mend that replaces what stands at the fault. */
export const replacing = (change: string, pattern: RegExp, replacement: string): Slip["mend"] =>
  inLine(change, ({ before, rest }) => before + rest.replace(pattern, replacement));
