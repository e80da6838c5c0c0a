import { DOUBLING, doubledIfSure, isWholePath } from "./backslashes.js";
import type { ExplainedFault } from "./fault.js";

/** "Plan A:\nwait" is prose, so after \n only a file's name counts. */
const PATH_IN_TEXT = /["\s=][A-Za-z]:\\(?:[tbfr][a-z]|n[\w\\-]{1,200}\.[a-z])/;
/** Comments and the other kinds of string are matched only to be passed over. */
const STRING_OR_COMMENT =
  /("""|''')[\s\S]*?(?:\1|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** In a text that parses: a path such as "C:\tools\new", each of whose backslashes happens to start an escape. */
export function misreadPath(text: string): ExplainedFault | undefined {
  if (!text.includes("\\")) return undefined;
  const found = [...text.matchAll(STRING_OR_COMMENT)].filter(
    ([string]) =>
      /^"(?!")/.test(string) && ((isWholePath(string) && /[^\\]\\[nrtbf]/.test(string)) || PATH_IN_TEXT.test(string)),
  );
  const first = found.find(([string]) => isWholePath(string)) ?? found[0];
  if (!first) return undefined;
  const [string, before] = [first[0], text.slice(0, first.index)];
  const mended = doubledIfSure(string);
  return {
    fault: {
      line: before.split("\n").length,
      cause: "the single backslashes of a Windows path are read as tabs, line breaks or the like",
      remedy: "Write each backslash of the path twice, or use forward slashes.",
    },
    edit:
      mended === string
        ? undefined
        : { text: before + mended + text.slice(first.index + string.length), change: DOUBLING },
  };
}
