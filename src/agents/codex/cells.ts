import { asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";

/** In legacy history mode, no event records what a code cell ran. Its code and what it printed are all there is. */

const CALL = /\b(exec_command|write_stdin)\(\s*\{/g;
const KEY = /\b(cmd|workdir|session_id)["']?\s*:\s*/g;
const LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`|\d+/y;
const REPORTED_END = /"(exit_code|session_id)":(-?\d+)/g;

export interface CellCall {
  name: string;
  input: JsonObject;
}

/** What a cell printed of one command: its exit code, or the session in which it goes on. */
export interface CommandReport {
  text: string;
  exitCode?: number;
  handle?: string;
}

/** The arguments that a call spells out. A template keeps its `${…}`. */
function argumentsIn(code: string): JsonObject {
  const input: Record<string, unknown> = {};
  KEY.lastIndex = 0;
  for (let key = KEY.exec(code); key; key = KEY.exec(code)) {
    LITERAL.lastIndex = KEY.lastIndex;
    const literal = LITERAL.exec(code)?.[0];
    if (literal === undefined) continue;
    input[key[1] ?? ""] ??= parseJson(literal) ?? literal.slice(1, -1).replace(/\\([\\'"`$])/g, "$1");
    KEY.lastIndex = LITERAL.lastIndex;
  }
  return input;
}

/** The commands and polls that a cell's code names. */
export function callsInCell(code: string): CellCall[] {
  const starts = [...code.matchAll(CALL)];
  return starts.map(({ 1: name = "", index }, nth) => ({
    name,
    input: argumentsIn(code.slice(index, starts[nth + 1]?.index)),
  }));
}

/** One report for each of `count` calls. How they ended is known only if the cell printed that of each. */
export function reportsIn(printed: string, count: number): CommandReport[] {
  const ends = [...printed.matchAll(REPORTED_END)];
  const lines = printed.split("\n").filter((line) => line.startsWith('{"chunk_id"'));
  return Array.from({ length: count }, (_, index) => {
    const [, key, value] = (ends.length === count && ends[index]) || [];
    const own = lines.length === count ? lines[index] : count === 1 ? printed : "";
    const text = asString(asObject(parseJson(own ?? "")).output) ?? (count === 1 ? printed : "");
    return key === "session_id" ? { text, handle: value } : { text, exitCode: asNumber(value) };
  });
}
