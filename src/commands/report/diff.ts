import type { Hunk } from "../../core/event.js";
import type { Change } from "../../core/work.js";
import { safeText, shorten } from "../../privacy/gate.js";
import { keyHunk } from "../../work/weakening/in-tests.js";
import type { Diff } from "./data.js";

/** Of each side of a hunk, so that a long removal leaves room for what replaced it. */
const LINES_OF_A_SIDE = 20;
const MOST_HUNKS = 4;
const LONGEST_LINE = 240;

/** A side is redacted whole: a line by itself may not show that it is part of a secret. */
const linesIn = (text: string): string[] => (text.trim() ? safeText(text).trimEnd().split("\n") : []);

function linesOf({ removed, added, line }: Hunk): string[] {
  const side = (sign: string, text: string): string[] =>
    linesIn(text)
      .slice(0, LINES_OF_A_SIDE)
      .map((one) => sign + shorten(one, { head: LONGEST_LINE }));
  return [line ? `@ line ${line}` : "@", ...side("-", removed), ...side("+", added)];
}

/** The hunk that weakens a test is always among those shown. */
export function diffOf({ file, hunks }: Change, withText: boolean): Diff {
  const name = file?.name ?? "";
  if (!withText) return { file: name, lines: hunks.length > 0 ? null : [], omitted: 0 };
  const chosen = new Set([...new Set([keyHunk(hunks), ...hunks])].slice(0, MOST_HUNKS));
  const shown = hunks.filter((hunk) => chosen.has(hunk));
  const lines = shown.flatMap(linesOf);
  const all = hunks.reduce((sum, { removed, added }) => sum + linesIn(removed).length + linesIn(added).length, 0);
  return { file: name, lines, omitted: all - (lines.length - shown.length) };
}
