import { ANY_WORDS } from "../../core/remedy.js";

/** For agents whose permission rules are patterns of a command line, with `*` for anything. */

/** An option may stand anywhere after the task. A short one takes two patterns, since a file's name may hold it too. */
export function commandPatterns(words: readonly string[]): string[] {
  const last = words.at(-1) ?? "";
  const followsGap = words.at(-2) === ANY_WORDS;
  const start = words
    .slice(0, followsGap ? -2 : -1)
    .join(" ")
    .replaceAll(ANY_WORDS, "*");
  if (last === "--") return [`${start} *-- *`];
  if (/^-\w/.test(last)) return [`${start} ${last}*`, `${start} * ${last}*`];
  return [followsGap || last.startsWith("--") ? `${start} *${last}*` : `${start} ${last} *`.trim()];
}

/** A command line that any rule which covers these words must fit. */
export const sampleCommand = (words: readonly string[]): string => [...words, ANY_WORDS].join(" ");
