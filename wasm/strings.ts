// JSON strings. Each function starts after the opening quote; a line's newline stops it like any control character.
import { LATIN1, UTF16 } from "../src/io/tape-tags";
import { longsEnd, MAX_SHORT_LENGTH, putLong } from "./output";

export const GIVE_UP: usize = 0;
export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NO_CHARACTER = -1;

/** By byte: what it stands for after a backslash, or 0. A table, since branches on text are mispredicted. */
const SIMPLE_ESCAPES = memory.data(256);
for (let index = 0; index < 8; index++)
  store<u8>(SIMPLE_ESCAPES + '"\\/bfnrt'.charCodeAt(index), '"\\/\b\f\n\r\t'.charCodeAt(index));

export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

function equal(bytes: v128, byte: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** A bit for each of 16 bytes that is a quote, a backslash, a control character or, if `ascii`, past ASCII. */
function stopsIn(at: usize, ascii: bool): u64 {
  const bytes = v128.load(at);
  const space = i8x16.splat(0x20);
  // Compared as signed, bytes past ASCII are below a space too.
  const unusual = ascii ? i8x16.lt_s(bytes, space) : i8x16.lt_u(bytes, space);
  return u64(i8x16.bitmask(v128.or(unusual, v128.or(equal(bytes, QUOTE), equal(bytes, BACKSLASH)))));
}

/** Of a string that is short, ASCII and without escapes, as keys and ids are. Else more than `MAX_SHORT_LENGTH`. */
export function plainLength(start: usize): usize {
  let stops = stopsIn(start, true);
  if (stops === 0) stops = (stopsIn(start + 16, true) << 16) | (stopsIn(start + 32, true) << 32);
  const length = usize(ctz(stops));
  return byteAt(start + length) === QUOTE ? length : MAX_SHORT_LENGTH + 1;
}

function hexDigit(byte: i32): i32 {
  if (u32(byte - 0x30) < 10) return byte - 0x30;
  return u32((byte | 0x20) - 0x61) < 6 ? (byte | 0x20) - 0x57 : NO_CHARACTER;
}

/** What the `\u` escape at this backslash stands for. Negative if it is none. */
function escapedUnit(at: usize): i32 {
  let unit = byteAt(at + 1) === 0x75 ? 0 : NO_CHARACTER;
  for (let index: usize = 2; index < 6; index++) unit = (unit << 4) | hexDigit(byteAt(at + index));
  return unit;
}

/** The character that these bytes are in UTF-8. Negative if they are none, or not its shortest form. */
function characterAt(at: usize, length: i32): i32 {
  if (length < 2 || length > 4) return NO_CHARACTER;
  let point = byteAt(at) & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    if ((byteAt(at + index) & 0xc0) !== 0x80) return NO_CHARACTER;
    point = (point << 6) | (byteAt(at + index) & 0x3f);
  }
  const least = length === 2 ? 0x80 : length === 3 ? 0x800 : 0x10000;
  return point < least || point > 0x10ffff || (point & ~0x7ff) === 0xd800 ? NO_CHARACTER : point;
}

/** Writes the string out, as Latin-1 if it fits and else as UTF-16. Returns where it ends. */
export function takeString(start: usize): usize {
  let wide = false;
  let at = start;
  let out = longsEnd;
  while (true) {
    const bytes = v128.load(at);
    v128.store(out, wide ? i16x8.extend_low_i8x16_u(bytes) : bytes);
    v128.store(out, i16x8.extend_high_i8x16_u(bytes), 16);
    const plain = usize(ctz(stopsIn(at, true) | (1 << 16)));
    at += plain;
    out += plain << usize(wide);
    if (plain === 16) continue;

    const byte = byteAt(at);
    if (byte === QUOTE) break;
    let length = byte === BACKSLASH ? 2 : clz(~byte << 24);
    let point = byte === BACKSLASH ? byteAt(SIMPLE_ESCAPES + byteAt(at + 1)) : characterAt(at, length);
    if (point === 0) {
      point = escapedUnit(at);
      length = 6;
    }
    if (point < 0) return GIVE_UP;
    if (point > 0xff && !wide) {
      wide = true;
      at = start;
      out = longsEnd;
      continue;
    }
    if (point > 0xffff) {
      store<u16>(out, 0xd7c0 + (point >> 10));
      out += 2;
      point = 0xdc00 | (point & 0x3ff);
    }
    store<u16>(out, point);
    out += usize(1) << usize(wide);
    at += length;
  }
  putLong(wide ? UTF16 : LATIN1, out);
  return at + 1;
}

/** A bit for each of 16 bytes that starts `\n`, `\t` or `\"`, and comes after no other backslash. */
function commonEscapesIn(at: usize): u64 {
  const next = v128.load(at + 1);
  const letters = v128.or(v128.or(equal(next, 0x6e), equal(next, 0x74)), equal(next, QUOTE));
  const lone = v128.andnot(equal(v128.load(at), BACKSLASH), equal(v128.load(at - 1), BACKSLASH));
  return u64(i8x16.bitmask(v128.and(lone, letters)));
}

/** Bits for both bytes of each. One that starts at the last byte is left out, as it ends in the next block. */
function commonEscapesInBlock(at: usize): u64 {
  const low = commonEscapesIn(at) | (commonEscapesIn(at + 16) << 16);
  const starts = low | (commonEscapesIn(at + 32) << 32) | ((commonEscapesIn(at + 48) & 0x7fff) << 48);
  return starts | (starts << 1);
}

function stopsInBlock(at: usize): u64 {
  const low = stopsIn(at, false) | (stopsIn(at + 16, false) << 16);
  return low | (stopsIn(at + 32, false) << 32) | (stopsIn(at + 48, false) << 48);
}

/** Only checks the string, 64 bytes at a time. Returns where it ends. */
export function skipString(start: usize): usize {
  let block = start;
  while (true) {
    let stops = inline.always(stopsInBlock(block));
    let next = block + 64;
    if (stops !== 0) stops &= ~inline.always(commonEscapesInBlock(block));
    while (stops !== 0) {
      const at = block + usize(ctz(stops));
      if (byteAt(at) === QUOTE) return at + 1;
      const isSimple = byteAt(SIMPLE_ESCAPES + byteAt(at + 1)) !== 0;
      if (byteAt(at) !== BACKSLASH || (!isSimple && escapedUnit(at) < 0)) return GIVE_UP;
      const end = at + (isSimple ? 2 : 6);
      next = max(next, end);
      stops = end - block < 64 ? stops & (u64.MAX_VALUE << u64(end - block)) : 0;
    }
    block = next;
  }
}
