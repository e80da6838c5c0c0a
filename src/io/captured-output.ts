import { isObject, parseJson } from "../core/json.js";
import { type LineOptions, LineReader } from "./lines.js";
import { type IsRecord, namesRecord, type Piece, piecesOf } from "./mixed-line.js";

interface Place {
  line: number;
  offset: number;
}

export interface Captured extends Piece, Place {
  /** The piece is cut off by the end of the output, as when the program was killed. */
  isLast?: boolean;
  /** How many bytes have been read up to and with it. */
  end?: number;
}

/** An object whose brace ended a line, and whose members follow on lines of their own. */
interface Indented extends Place {
  members: string[];
  indent: number;
}

const FIRST_MEMBER = /^\s+"[^"]*":/;

const indentOf = (text: string): number => text.length - text.trimStart().length;

/** Without a `type` it is no record, but an object that was printed to stderr. */
function pieceOf({ members, line, offset }: Indented, isClosed: boolean, isRecord: IsRecord): Captured[] {
  const record = isClosed ? parseJson(`{${members.join("")}}`) : undefined;
  if (isObject(record)) return record.type === undefined ? [] : [{ line, offset, record }];
  return members.some((text) => namesRecord(text, isRecord)) ? [{ line, offset, broken: true }] : [];
}

function* capturedIn(lines: LineReader, isRecord: IsRecord): Generator<Captured> {
  let open: Indented | undefined;
  while (lines.next()) {
    const place = { line: lines.number, offset: lines.offset };
    const whole = lines.text();
    const text = whole.trim();
    if (open?.members.length === 0 && FIRST_MEMBER.test(whole)) open.indent = indentOf(whole);
    const pieces: Piece[] = lines.oversized ? [{ broken: true }] : piecesOf(text, isRecord);
    const hasRecord = pieces.some(({ record }) => record);
    if (open && indentOf(whole) >= open.indent && !hasRecord) {
      open.members.push(whole);
      continue;
    }
    const opens = text.endsWith("{");
    // Other text in the middle of an object is from stderr, and the object goes on after it.
    if (open && (opens || text.startsWith("}") || hasRecord)) {
      yield* pieceOf(open, text.startsWith("}"), isRecord);
      open = undefined;
    }
    for (const piece of pieces) yield { ...place, ...piece, isLast: piece === pieces.at(-1) && !lines.terminated };
    if (opens) open = { ...place, members: [], indent: Infinity };
  }
  if (open) yield* pieceOf(open, false, isRecord).map((piece) => ({ ...piece, isLast: true }));
}

/** What a program printed: JSON objects, one to a line, indented or in an array, with other text between them. */
export function* capturedOutput(path: string, isRecord: IsRecord, from?: LineOptions["from"]): Generator<Captured> {
  const lines = new LineReader(path, { from });
  try {
    for (const piece of capturedIn(lines, isRecord)) yield { ...piece, end: lines.bytesRead };
  } finally {
    lines.close();
  }
}
