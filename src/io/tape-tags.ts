/** What the kernel in wasm/ writes, and tape.ts reads. A value is a tag and then its operands, all 32-bit words. */

/** Keys and values by turns, up to `END`. */
export const OBJECT = 0;
/** Values up to `END`. */
export const ARRAY = 1;
export const END = 2;
/** A slot: the string that was last put there. */
export const NAME = 3;
/** A slot, and the string to put there. */
export const NEW_NAME = 4;
/** A start and an end in the batch's short strings. */
export const SHORT = 5;
/** A start and an end in memory. */
export const LATIN1 = 6;
export const UTF16 = 7;
/** A start and an end in memory, of a number as the line spells it. */
export const NUMBER = 8;
/** The number itself. */
export const INTEGER = 9;
export const TRUE = 10;
export const FALSE = 11;
export const NULL = 12;

export const NAME_SLOTS = 2048;
