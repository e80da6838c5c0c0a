// Where the kernel writes: the tape, the short strings side by side, and the long strings.
import { NAME, NAME_SLOTS, NEW_NAME, SHORT } from "../src/io/tape-tags";

const NAME_BYTES = 32;
/** With its closing quote, a name fits its slot. */
export const MAX_NAME_LENGTH: usize = NAME_BYTES - 1;
export const MAX_SHORT_LENGTH: usize = 47;

/** Each slot holds the name that the reader has in the same slot, then a quote, then zeros. */
const NAMES = memory.data(NAME_SLOTS * NAME_BYTES, 16);
/** Ones and then zeros. A window on it masks the first bytes of a name. */
const MASKS = memory.data(2 * NAME_BYTES);
memory.fill(MASKS, 0xff, NAME_BYTES);

export let tapeEnd: usize = 0;
export let shortsEnd: usize = 0;
export let longsEnd: usize = 0;
let shortsStart: usize = 0;

export function startBatch(tape: usize, shorts: usize, longs: usize): void {
  tapeEnd = tape;
  shortsStart = shorts;
  shortsEnd = shorts;
  longsEnd = longs;
}

/** For when the reader will not see all that was written. */
export function forgetNames(): void {
  memory.fill(NAMES, 0, NAME_SLOTS * NAME_BYTES);
}

export function put(word: usize): void {
  store<usize>(tapeEnd, word);
  tapeEnd += 4;
}

export function putRange(tag: usize, start: usize, end: usize): void {
  store<usize>(tapeEnd, tag);
  store<usize>(tapeEnd, start, 4);
  store<usize>(tapeEnd, end, 8);
  tapeEnd += 12;
}

/** The string that has been written from `longsEnd` on. The next one starts at an even address, as UTF-16 needs. */
export function putLong(tag: usize, end: usize): void {
  putRange(tag, longsEnd, end);
  longsEnd = end + (end & 1);
}

export function putShort(start: usize, length: usize): void {
  v128.store(shortsEnd, v128.load(start));
  v128.store(shortsEnd, v128.load(start, 16), 16);
  v128.store(shortsEnd, v128.load(start, 32), 32);
  putRange(SHORT, shortsEnd - shortsStart, shortsEnd - shortsStart + length);
  shortsEnd += length;
}

export function putName(start: usize, length: usize): void {
  const mask = MASKS + MAX_NAME_LENGTH - length;
  const head = v128.and(v128.load(start), v128.load(mask));
  const tail = v128.and(v128.load(start, 16), v128.load(mask, 16));
  const mixed = i64x2.extract_lane(head, 0) + 31 * i64x2.extract_lane(head, 1) + 67 * i64x2.extract_lane(tail, 0);
  const slot = usize(((u32(mixed) + 5 * u32(mixed >> 32)) * 0x9e3779b1) >> 21) % NAME_SLOTS;
  const kept = NAMES + slot * NAME_BYTES;
  const isNew = v128.any_true(v128.or(v128.xor(head, v128.load(kept)), v128.xor(tail, v128.load(kept, 16))));
  put(isNew ? NEW_NAME : NAME);
  put(slot);
  if (!isNew) return;
  v128.store(kept, head);
  v128.store(kept, tail, 16);
  putShort(start, length);
}
