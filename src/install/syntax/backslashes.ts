/** What the single backslashes of a string in double quotes were meant as. Each string is given with its quotes. */
import type { ExplainedFault } from "./fault.js";

/** A backslash with the character after it, which takes in a doubled one. */
const PAIR = /\\./g;
const MAY_BE_ESCAPE = /\\(?:[nrtbf/']|e\[|u\{|[uUx][\da-fA-F]{2})/;
const PATH_START = /^"(?:[A-Za-z]:|%\w{1,40}%|\.{1,2})\\/;
/** What shows a command or prose: a sign, an option, a sentence's end, a line break, or words after the last backslash. */
const MORE_THAN_A_PATH = /[<>|?*"';!]|&&|[,.:] | [-/]\S|\w[.: ]\\|\\[nrt](?![a-z\d_.])| [^\\]{0,255}$/;
/** "Plan A:\nwait" is prose, so after \n only a file's name counts. */
const PATH_IN_TEXT = /["\s=][A-Za-z]:\\(?:[tbfr][a-z]|n[\w\\-]{1,200}\.[a-z])/;
/** Comments and the other kinds of string are matched only to be passed over. */
const STRING_OR_COMMENT = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|\/\/.*|\/\*[\s\S]*?\*\//g;

const isMeant = (pair: string): boolean => pair === "\\\\" || pair === '\\"';
const mayHoldEscape = (string: string): boolean =>
  MAY_BE_ESCAPE.test(string.replace(PAIR, (pair) => (isMeant(pair) ? "/" : pair)));
const isWholePath = (string: string): boolean =>
  PATH_START.test(string) && !MORE_THAN_A_PATH.test(string.slice(3, -1).replaceAll("\\\\", "/"));

export const DOUBLING = "double the backslashes of a string";

/** In a Windows path every backslash is meant as it stands. Elsewhere that is sure only if none could be an escape. */
export function doubledIfSure(string: string): string {
  const isSure = !string.startsWith('"\\\\') && (isWholePath(string) || !mayHoldEscape(string));
  return isSure ? string.replace(PAIR, (pair) => (isMeant(pair) ? pair : `\\${pair}`)) : string;
}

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
