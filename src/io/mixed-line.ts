import { isObject, type JsonObject, parseJson } from "../core/json.js";

/** A part of what a program printed: a record, other text such as that of stderr, or a record that is broken. */
export interface Piece {
  record?: JsonObject;
  text?: string;
  broken?: true;
}

/** Tells a program's own records from JSON that a message on stderr quotes. */
export type IsRecord = (object: JsonObject) => boolean;

/** Each costs a pass over the rest of the line. */
const MAX_BROKEN_OBJECTS = 20;
const STARTS_AS_JSON = /^\[?\{"/;
const TYPE_FIELD = /"type": ?"([\w.]{1,60})"/g;
const RECORD_START = '{"type":';

export const namesRecord = (text: string, isRecord: IsRecord): boolean =>
  [...text.matchAll(TYPE_FIELD)].some(([, type]) => isRecord({ type }));

/** A record that was torn before its type had been written is known by its other half, which closes more than it opens. */
const isRecordEnd = (text: string): boolean =>
  text.endsWith("}") && text.includes('":') && text.split("}").length > text.split("{").length;

/** Where the object that opens at `start` ends, if it does. */
function objectEnd(line: string, start: number): number | undefined {
  let [depth, inString] = [0, false];
  for (let at = start; at < line.length; at++) {
    const character = line[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}

/** stderr shares the file and need not end its lines, so a record can have text, or another record, on either side. */
export function piecesOf(line: string, isRecord: IsRecord): Piece[] {
  const whole = STARTS_AS_JSON.test(line) ? parseJson(line.replace(/,$/, "")) : undefined;
  if (whole !== undefined) return [whole].flat().flatMap((record) => (isObject(record) ? { record } : []));

  const pieces: Piece[] = [];
  let [taken, failures, isBroken] = [0, 0, false];
  function takeTextUpTo(end: number): void {
    const text = line.slice(taken, end).trim();
    if (isBroken || isRecordEnd(text) || (failures > 0 && namesRecord(text, isRecord))) pieces.push({ broken: true });
    else if (text !== "") pieces.push({ text });
    isBroken = false;
  }
  for (let start = line.indexOf('{"'); start >= 0; ) {
    const end = objectEnd(line, start);
    const object = end === undefined ? undefined : parseJson(line.slice(start, end));
    if (end === undefined || !isObject(object)) {
      const givesUp = ++failures > MAX_BROKEN_OBJECTS;
      const startsLine = start <= 1 && (line.startsWith(RECORD_START, start) || RECORD_START.startsWith(line));
      isBroken ||= givesUp || startsLine;
      if (givesUp) break;
    } else if (isRecord(object)) {
      takeTextUpTo(start);
      pieces.push({ record: object });
      taken = end;
    }
    start = line.indexOf('{"', isObject(object) ? end : start + 1);
  }
  takeTextUpTo(line.length);
  return pieces;
}
