// AssemblyScript, compiled to dist/skim.wasm. src/io/skim.ts is its only caller.
//
// Checks that lines are JSON and copies them without the members that a trie names, as ASCII. It gives up on anything
// unusual, and the caller then parses that line plainly: so it can be slow to no effect, but never wrong.
//
// A plan is 32-bit words (trie, trie for lines with the prefix, length) and then the prefix.
// A trie node is 32 lists of entries, by key length. An entry is 32-bit words (next, length, child) and then the key.

const GIVE_UP: usize = 0;
const NO_NODE: usize = 0;
const OMIT: usize = 1;
const MAX_DEPTH = 200;
/** Small enough to stay in the processor's cache from here to the decoder. */
const BATCH_LINES: usize = 128;
const BATCH_BYTES: usize = 1 << 15;

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

/** By byte: 1 for what may follow a backslash by itself. A table, since branches on text are mispredicted. */
const SIMPLE_ESCAPES = memory.data(256);
for (let index = 0; index < 8; index++) store<u8>(SIMPLE_ESCAPES + '"\\/bfnrt'.charCodeAt(index), 1);

/** Input before this has been copied or dropped. */
let copied: usize = 0;
let output: usize = 0;

function byteAt(at: usize): i32 {
  return load<u8>(at);
}

function copyUpTo(end: usize): void {
  for (let offset: usize = 0; copied + offset < end; offset += 16)
    v128.store(output + offset, v128.load(copied + offset));
  output += end - copied;
  copied = end;
}

function skipSpace(start: usize): usize {
  if (byteAt(start) > 0x20) return start;
  let at = start;
  for (let byte = byteAt(at); byte === 0x20 || byte === 0x09 || byte === 0x0d; byte = byteAt(at)) at++;
  return at;
}

function isDigit(byte: i32): bool {
  return u32(byte - 0x30) < 10;
}

function isHex(byte: i32): bool {
  return isDigit(byte) || u32((byte | 0x20) - 0x61) < 6;
}

function writeEscape(unit: i32): void {
  store<u16>(output, 0x755c); // \u
  for (let index = 0; index < 4; index++) {
    const digit = (unit >> (12 - 4 * index)) & 15;
    store<u8>(output + 2 + index, digit + (digit < 10 ? 0x30 : 0x57));
  }
  output += 6;
}

/** Rewrites one UTF-8 character as an escape: V8 decodes ASCII ten times as fast. */
function escapeCharacter(at: usize): usize {
  const lead = byteAt(at);
  const length = clz(~lead << 24);
  if (length < 2 || length > 4) return GIVE_UP;
  let point = lead & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    if ((byteAt(at + index) & 0xc0) !== 0x80) return GIVE_UP;
    point = (point << 6) | (byteAt(at + index) & 0x3f);
  }
  const least = length === 2 ? 0x80 : length === 3 ? 0x800 : 0x10000;
  if (point < least || point > 0x10ffff || (point & ~0x7ff) === 0xd800) return GIVE_UP;
  copyUpTo(at);
  if (length === 4) writeEscape(0xd7c0 + (point >> 10));
  writeEscape(length === 4 ? 0xdc00 | (point & 0x3ff) : point);
  copied = at + length;
  return copied;
}

function skipEscape(at: usize): usize {
  const letter = byteAt(at + 1);
  if (load<u8>(SIMPLE_ESCAPES + letter) !== 0) return at + 2;
  const hex = isHex(byteAt(at + 2)) && isHex(byteAt(at + 3)) && isHex(byteAt(at + 4)) && isHex(byteAt(at + 5));
  return letter === 0x75 && hex ? at + 6 : GIVE_UP;
}

function equal(bytes: v128, byte: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** A bit for each of 16 bytes that is a quote, a backslash, a control character or, if kept, not ASCII. */
function stopsIn(at: usize, keep: bool): u64 {
  const bytes = v128.load(at);
  const space = i8x16.splat(0x20);
  // Compared as signed, bytes past ASCII are below a space too.
  const unusual = keep ? i8x16.lt_s(bytes, space) : i8x16.lt_u(bytes, space);
  return u64(i8x16.bitmask(v128.or(unusual, v128.or(equal(bytes, QUOTE), equal(bytes, BACKSLASH)))));
}

/** A bit for each of 16 bytes that starts `\n`, `\t` or `\"`, and comes after no other backslash. */
function commonEscapesIn(at: usize): u64 {
  const next = v128.load(at + 1);
  const letters = v128.or(v128.or(equal(next, 0x6e), equal(next, 0x74)), equal(next, QUOTE));
  const lone = v128.andnot(equal(v128.load(at), BACKSLASH), equal(v128.load(at - 1), BACKSLASH));
  return u64(i8x16.bitmask(v128.and(lone, letters)));
}

function stopsInBlock(at: usize, keep: bool): u64 {
  return (
    stopsIn(at, keep) | (stopsIn(at + 16, keep) << 16) | (stopsIn(at + 32, keep) << 32) | (stopsIn(at + 48, keep) << 48)
  );
}

/** Bits for both bytes of each. One that starts at the last byte is left out, as it ends in the next block. */
function commonEscapesInBlock(at: usize): u64 {
  const low = commonEscapesIn(at) | (commonEscapesIn(at + 16) << 16);
  const starts = low | (commonEscapesIn(at + 32) << 32) | ((commonEscapesIn(at + 48) & 0x7fff) << 48);
  return starts | (starts << 1);
}

/** From a string's first byte, 64 at a time. The line's newline stops it like any control character. */
function skipLongString(start: usize, keep: bool): usize {
  let block = start;
  while (true) {
    let stops = inline.always(stopsInBlock(block, keep));
    let next = block + 64;
    if (stops !== 0 && byteAt(block + usize(ctz(stops))) !== QUOTE)
      stops &= ~inline.always(commonEscapesInBlock(block));
    while (stops !== 0) {
      const at = block + usize(ctz(stops));
      const byte = byteAt(at);
      if (byte === QUOTE) return at + 1;
      const end = byte === BACKSLASH ? inline.always(skipEscape(at)) : byte < 0x20 ? GIVE_UP : escapeCharacter(at);
      if (end === GIVE_UP) return GIVE_UP;
      next = max(next, end);
      stops = end - block < 64 ? stops & (u64.MAX_VALUE << u64(end - block)) : 0;
    }
    block = next;
  }
}

/** From an opening quote. Most strings are keys and ids, and end within 48 plain bytes. */
function skipString(quote: usize, keep: bool): usize {
  const start = quote + 1;
  let stops = stopsIn(start, true);
  if (stops === 0) stops = (stopsIn(start + 16, true) << 16) | (stopsIn(start + 32, true) << 32);
  const stop = start + usize(ctz(stops));
  return stops !== 0 && byteAt(stop) === QUOTE ? stop + 1 : skipLongString(start, keep);
}

function skipDigits(start: usize): usize {
  let at = start;
  while (isDigit(byteAt(at))) at++;
  return at === start ? GIVE_UP : at;
}

function skipNumber(start: usize): usize {
  let at = byteAt(start) === 0x2d ? start + 1 : start;
  at = byteAt(at) === 0x30 ? at + 1 : skipDigits(at);
  if (at !== GIVE_UP && byteAt(at) === 0x2e) at = skipDigits(at + 1);
  if (at === GIVE_UP || (byteAt(at) | 0x20) !== 0x65) return at;
  const sign = byteAt(at + 1);
  return skipDigits(sign === 0x2b || sign === 0x2d ? at + 2 : at + 1);
}

function sameBytes(one: usize, other: usize, length: u32): bool {
  let same: u32 = 0;
  do same += ctz(~i8x16.bitmask(i8x16.eq(v128.load(one + same), v128.load(other + same))));
  while (same < length && byteAt(one + same) === byteAt(other + same));
  return same >= length;
}

function childOf(node: usize, key: usize, length: u32): usize {
  if (node === NO_NODE) return NO_NODE;
  for (let entry = load<u32>(node + 4 * (length & 31)); entry !== 0; entry = load<u32>(entry)) {
    if (load<u32>(entry, 4) === length && sameBytes(entry + 12, key, length)) return load<u32>(entry, 8);
  }
  return NO_NODE;
}

function skipObject(start: usize, node: usize, keep: bool, depth: i32): usize {
  let at = skipSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACE) return at + 1;
  // Where the comma before this member is, once some member has been kept.
  let comma: usize = 0;
  while (byteAt(at) === QUOTE) {
    const keyEnd = inline.always(skipString(at, keep));
    if (keyEnd === GIVE_UP) return GIVE_UP;
    const colon = skipSpace(keyEnd);
    if (byteAt(colon) !== COLON) return GIVE_UP;
    const child = inline.always(childOf(node, at + 1, u32(keyEnd - at - 2)));
    const omit = child === OMIT;
    if (omit) copyUpTo(comma !== 0 ? comma : at);
    const valueEnd = inline.always(skipValue(colon + 1, omit ? NO_NODE : child, keep && !omit, depth));
    if (valueEnd === GIVE_UP) return GIVE_UP;
    const more = byteAt(valueEnd) === COMMA;
    if (omit) copied = more && comma === 0 ? valueEnd + 1 : valueEnd;
    if (!more) return byteAt(valueEnd) === CLOSE_BRACE ? valueEnd + 1 : GIVE_UP;
    if (!omit || comma !== 0) comma = valueEnd;
    at = skipSpace(valueEnd + 1);
  }
  return GIVE_UP;
}

function skipArray(start: usize, node: usize, keep: bool, depth: i32): usize {
  let at = skipSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACKET) return at + 1;
  at = skipValue(at, node, keep, depth);
  while (at !== GIVE_UP && byteAt(at) === COMMA) at = skipValue(at + 1, node, keep, depth);
  return at !== GIVE_UP && byteAt(at) === CLOSE_BRACKET ? at + 1 : GIVE_UP;
}

/** Returns where the value and the space after it end. */
function skipValue(start: usize, node: usize, keep: bool, depth: i32): usize {
  if (depth > MAX_DEPTH) return GIVE_UP;
  const at = skipSpace(start);
  const byte = byteAt(at);
  const word = load<u32>(at);
  let end: usize;
  if (byte === QUOTE) end = inline.always(skipString(at, keep));
  else if (byte === OPEN_BRACE) end = skipObject(at, node, keep, depth + 1);
  else if (byte === OPEN_BRACKET) end = skipArray(at, node, keep, depth + 1);
  else if (word === 0x65757274 || word === 0x6c6c756e)
    end = at + 4; // true, null
  else if (word === 0x736c6166 && byteAt(at + 4) === 0x65)
    end = at + 5; // false
  else end = skipNumber(at);
  return end === GIVE_UP ? GIVE_UP : skipSpace(end);
}

/**
 * Skims the lines from `start` up to the newline at `last`, until it has a batch or gives up on one. It writes them at
 * `target` as a JSON array, which needs room for three times the input, and returns its length.
 * At `ends` it lists how many lines there are, and then where each ends.
 */
export function skim(start: usize, last: usize, plan: usize, target: usize, ends: usize): usize {
  const prefixLength = load<u32>(plan, 8);
  let count: usize = 0;
  let done = target;
  copied = start;
  while (copied <= last && count < BATCH_LINES && done - target < BATCH_BYTES) {
    const isException = prefixLength > 0 && sameBytes(plan + 12, copied, prefixLength);
    store<u8>(done, count === 0 ? OPEN_BRACKET : COMMA);
    output = done + 1;
    const end = skipValue(copied, load<u32>(isException ? plan + 4 : plan), true, 0);
    if (end === GIVE_UP || byteAt(end) !== NEWLINE) break;
    copyUpTo(end);
    copied = end + 1;
    done = output;
    store<u32>(ends + 4 * ++count, end);
  }
  store<u32>(ends, count);
  store<u8>(done, CLOSE_BRACKET);
  return done + 1 - target;
}
