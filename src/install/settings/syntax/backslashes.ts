/** What the single backslashes of a string in double quotes were meant as. Each string is given with its quotes. */

/** A backslash with the character after it, which takes in a doubled one. */
const PAIR = /\\./g;
const MAY_BE_ESCAPE = /\\(?:[nrtbf/']|e\[|u\{|[uUx][\da-fA-F]{2})/;
const PATH_START = /^"(?:[A-Za-z]:|%\w{1,40}%|\.{1,2})\\/;
/** What shows a command or prose: a sign, an option, a sentence's end, a line break, or words after the last backslash. */
const MORE_THAN_A_PATH = /[<>|?*"';:!]|&&|[,.] | [-/]\S|\w[. ]\\|\\[nrt](?![a-z\d_.])| [^\\]{0,255}$/;

const isMeant = (pair: string): boolean => pair === "\\\\" || pair === '\\"';
const mayHoldEscape = (string: string): boolean =>
  MAY_BE_ESCAPE.test(string.replace(PAIR, (pair) => (isMeant(pair) ? "/" : pair)));
export const isWholePath = (string: string): boolean =>
  PATH_START.test(string) && !MORE_THAN_A_PATH.test(string.slice(3, -1).replaceAll("\\\\", "/"));

export const DOUBLING = "double the backslashes of a string";

/** In a Windows path every backslash is meant as it stands. Elsewhere that is sure only if none could be an escape. */
export function doubledIfSure(string: string): string {
  const isSure = !string.startsWith('"\\\\') && (isWholePath(string) || !mayHoldEscape(string));
  return isSure ? string.replace(PAIR, (pair) => (isMeant(pair) ? pair : `\\${pair}`)) : string;
}
