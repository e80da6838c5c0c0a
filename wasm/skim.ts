// AssemblyScript, compiled to dist/skim.wasm. src/io/skim.ts is its only caller.
//
// Checks that lines are JSON and writes them as a tape, without the members that a trie omits. It gives up on anything
// unusual, and the caller then parses that line plainly: so it can be slow to no effect, but never wrong.
//
// A plan is 32-bit words (trie, trie for lines with the prefix, length) and then the prefix.
// A trie node is 32 lists of entries, by key length, and then the child for any other key. An entry is 32-bit words
// (next, length, child) and then the key.
import { ARRAY, END, FALSE, INTEGER, NULL, NUMBER, OBJECT, TRUE } from "../src/io/tape-tags";
import {
  forgetNames,
  longsEnd,
  MAX_NAME_LENGTH,
  MAX_SHORT_LENGTH,
  put,
  putName,
  putRange,
  putShort,
  shortsEnd,
  startBatch,
  tapeEnd,
} from "./output";
import { byteAt, GIVE_UP, plainLength, QUOTE, skipString, takeString } from "./strings";

export { shortsEnd };

/** In place of a trie node: all of the value is kept, or none of it. */
const KEEP: usize = 0;
const OMIT: usize = 1;
const MAX_DEPTH = 200;
/** A longer value is seldom seen twice. */
const MAX_RECURRING_LENGTH: usize = 12;
const MAX_INTEGER_DIGITS: usize = 9;
/** Small enough to stay in the processor's cache from here to the decoder. */
const BATCH_BYTES: usize = 1 << 16;

const NEWLINE = 0x0a;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

function skipSpace(start: usize): usize {
  if (byteAt(start) > 0x20) return start;
  let at = start;
  for (let byte = byteAt(at); byte === 0x20 || byte === 0x09 || byte === 0x0d; byte = byteAt(at)) at++;
  return at;
}

function skipDigits(start: usize): usize {
  let at = start;
  while (u32(byteAt(at) - 0x30) < 10) at++;
  return at === start ? GIVE_UP : at;
}

function skipFraction(start: usize): usize {
  const at = byteAt(start) === 0x2e ? skipDigits(start + 1) : start;
  if (at === GIVE_UP || (byteAt(at) | 0x20) !== 0x65) return at;
  const sign = byteAt(at + 1);
  return skipDigits(sign === 0x2b || sign === 0x2d ? at + 2 : at + 1);
}

function readNumber(start: usize, keep: bool): usize {
  const digits = byteAt(start) === 0x2d ? start + 1 : start;
  const whole = byteAt(digits) === 0x30 ? digits + 1 : skipDigits(digits);
  const end = whole === GIVE_UP ? GIVE_UP : skipFraction(whole);
  if (end === GIVE_UP || !keep) return end;
  if (digits !== start || whole !== end || end - start > MAX_INTEGER_DIGITS) putRange(NUMBER, start, end);
  else {
    let integer = 0;
    for (let at = start; at < end; at++) integer = 10 * integer + byteAt(at) - 0x30;
    put(INTEGER);
    put(integer);
  }
  return end;
}

function readWord(end: usize, tag: usize, keep: bool): usize {
  if (keep) put(tag);
  return end;
}

/** `length` is its `plainLength`. Up to `nameLength`, it is kept as a name. */
function readString(start: usize, length: usize, nameLength: usize, keep: bool): usize {
  if (length > MAX_SHORT_LENGTH) return keep ? takeString(start) : skipString(start);
  if (keep && length <= nameLength) inline.always(putName(start, length));
  else if (keep) inline.always(putShort(start, length));
  return start + length + 1;
}

function sameBytes(one: usize, other: usize, length: u32): bool {
  let same: u32 = 0;
  do same += ctz(~i8x16.bitmask(i8x16.eq(v128.load(one + same), v128.load(other + same))));
  while (same < length && byteAt(one + same) === byteAt(other + same));
  return same >= length;
}

function childOf(node: usize, key: usize, length: u32): usize {
  if (node <= OMIT) return node;
  if (length > u32(MAX_SHORT_LENGTH)) return KEEP;
  for (let entry = load<u32>(node + 4 * (length & 31)); entry !== 0; entry = load<u32>(entry)) {
    if (load<u32>(entry, 4) === length && sameBytes(entry + 12, key, length)) return load<u32>(entry, 8);
  }
  return load<u32>(node, 4 * 32);
}

function readObject(start: usize, node: usize, depth: i32): usize {
  let at = skipSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACE) return at + 1;
  while (byteAt(at) === QUOTE) {
    const length = inline.always(plainLength(at + 1));
    const child = inline.always(childOf(node, at + 1, u32(length)));
    const keyEnd = inline.always(readString(at + 1, length, MAX_NAME_LENGTH, child !== OMIT));
    if (keyEnd === GIVE_UP) return GIVE_UP;
    const colon = skipSpace(keyEnd);
    if (byteAt(colon) !== COLON) return GIVE_UP;
    const end = inline.always(readValue(colon + 1, child, depth));
    if (end === GIVE_UP) return GIVE_UP;
    if (byteAt(end) !== COMMA) return byteAt(end) === CLOSE_BRACE ? end + 1 : GIVE_UP;
    at = skipSpace(end + 1);
  }
  return GIVE_UP;
}

function readArray(start: usize, node: usize, depth: i32): usize {
  let at = skipSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACKET) return at + 1;
  at = readValue(at, node, depth);
  while (at !== GIVE_UP && byteAt(at) === COMMA) at = readValue(at + 1, node, depth);
  return at !== GIVE_UP && byteAt(at) === CLOSE_BRACKET ? at + 1 : GIVE_UP;
}

function readNested(start: usize, node: usize, depth: i32): usize {
  if (depth > MAX_DEPTH) return GIVE_UP;
  const isObject = byteAt(start) === OPEN_BRACE;
  if (node !== OMIT) put(isObject ? OBJECT : ARRAY);
  const end = isObject ? readObject(start, node, depth) : readArray(start, node, depth);
  return readWord(end, END, node !== OMIT);
}

/** Returns where the value and the space after it end. */
function readValue(start: usize, node: usize, depth: i32): usize {
  const keep = node !== OMIT;
  const at = skipSpace(start);
  const byte = byteAt(at);
  const word = load<u32>(at);
  let end: usize;
  if (byte === QUOTE) {
    const length = inline.always(plainLength(at + 1));
    end = inline.always(readString(at + 1, length, MAX_RECURRING_LENGTH, keep));
  } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) end = readNested(at, node, depth + 1);
  else if (word === 0x65757274) end = readWord(at + 4, TRUE, keep);
  else if (word === 0x6c6c756e) end = readWord(at + 4, NULL, keep);
  else if (word === 0x736c6166 && byteAt(at + 4) === 0x65) end = readWord(at + 5, FALSE, keep);
  else end = readNumber(at, keep);
  return end === GIVE_UP ? GIVE_UP : skipSpace(end);
}

/**
 * Skims the lines from `start` up to the newline at `last`, until it has a batch or gives up on one. On the tape, each
 * line's value is followed by where that line ends. Returns how many lines there are.
 */
export function skim(start: usize, last: usize, plan: usize, tape: usize, shorts: usize, longs: usize): i32 {
  const prefixLength = load<u32>(plan, 8);
  let count = 0;
  startBatch(tape, shorts, longs);
  for (let line = start; line <= last && tapeEnd - tape + (longsEnd - longs) < BATCH_BYTES; count++) {
    const isException = prefixLength > 0 && sameBytes(plan + 12, line, prefixLength);
    const end = readValue(line, load<u32>(isException ? plan + 4 : plan), 0);
    if (end === GIVE_UP || byteAt(end) !== NEWLINE) {
      forgetNames();
      break;
    }
    put(end);
    line = end + 1;
  }
  return count;
}
