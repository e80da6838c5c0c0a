import { digest } from "../util/digest.js";
import { tailOf } from "./checks/output.js";

const LONGEST_LINE = 400;
const NAMES_AN_ERROR =
  /^[ \t]{0,8}(?:E {3})?[\w.]{0,60}(?:Error|Exception)(?: \[\w{1,40}\])?:|\b(?:error|fatal|panic)(?:\[\w{1,9}\]| (?:TS|CS)\d{1,5})?:|\bERR!|\bERR_\w|\berror {2}|\bUncaught\b/i;
const SOUNDS_WRONG =
  /not found|no such|denied|not permitted|not recognized|cannot|can't|could not|couldn't|unable to|\bfail|invalid|unknown|refused|timed out|\berror\b/i;
/** What a runner adds after the real error. */
const AFTERWORD =
  /^Exit code|exited with|exit code|ELIFECYCLE|complete log|could not compile|^npm (?:ERR!|error) {0,2}$|^make(?:\[\d\])?: \*/i;
const VARYING = /(["'`‘“])[^"'`’”\n]{0,200}["'`’”]|[\w.@~:-]{0,80}[/\\][^\s:,)]{0,300}|\b[0-9a-f]{7,64}\b|\d{1,30}/g;

function linesOf(text: string): string[] {
  const both = text.length > 6000 ? `${tailOf(text.slice(0, 2000))}\n${tailOf(text)}` : tailOf(text, 6000);
  return both.split("\n").flatMap((line) => line.trim().slice(0, LONGEST_LINE) || []);
}

/** The lines of a text that state an error in the way that programs do. */
export function statedErrors(text: string): string[] {
  return linesOf(text).filter((line) => NAMES_AN_ERROR.test(line) && !AFTERWORD.test(line));
}

/** The line of a failed call's output that best says what went wrong. */
export function errorLine(output: string): string | undefined {
  const lines = linesOf(output).filter((line) => !AFTERWORD.test(line));
  return lines.find((line) => NAMES_AN_ERROR.test(line)) ?? lines.findLast((line) => SOUNDS_WRONG.test(line));
}

/** A digest of an error line without its paths, quoted names and numbers, so that repeats of one error share it. */
export function errorSignature(line: string): string {
  return digest(
    line
      .replace(VARYING, "")
      .replace(/[^\p{L}]/gu, "")
      .toLowerCase(),
  );
}

const QUOTED_NAME = /(?<=["'`‘“])[A-Za-z_$][\w$]{0,60}(?=["'`’”])/g;

/** As `errorSignature`, but errors about different names differ: `KeyError: 'id'` is not `KeyError: 'price'`. */
export const errorKey = (line: string): string => digest(`${errorSignature(line)} ${line.match(QUOTED_NAME)}`);
