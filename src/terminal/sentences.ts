import { abbreviateHome } from "../util/format.js";
import { wrap } from "./layout.js";
import type { Style } from "./style.js";

/** Wraps a sentence in which paths may stand anywhere, with the home folder as `~`. */
export function wrapWithPaths(text: string, style: Style, lead: string): string[] {
  const words = text.split(" ").map((word) => abbreviateHome(word, style.home));
  return wrap(words.join(" "), style.width, lead);
}

/** A heading and its bullets after a blank line, or nothing if there are none. */
export function listSection(heading: string, items: readonly string[], style: Style): string[] {
  return items.length === 0
    ? []
    : ["", style.bold(heading), ...items.flatMap((item) => wrap(item, style.width, "  - "))];
}

/** The notice after a file was written to be shared. */
export function writtenLines(summary: string, redactions: readonly string[], style: Style): string[] {
  return [
    ...wrapWithPaths(summary, style, ""),
    ...redactions.flatMap((redaction) => wrap(redaction, style.width, "  - ")),
    "Nothing was uploaded. Read it before you share it.",
  ];
}
