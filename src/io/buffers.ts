import { skimmableBuffer } from "./skim.js";

/** What a log is read in. A smaller buffer is for a look at a file's head, and its lines are not skimmed. */
export const CHUNK_BYTES = 2 ** 20;
const MAX_SPARE_BYTES = 2 ** 24;

/** A fresh buffer for each of a thousand logs costs more than reading them. */
const spares: Buffer[] = [];

export function takeBuffer(bytes: number): Buffer {
  if (bytes < CHUNK_BYTES) return Buffer.allocUnsafe(bytes);
  const index = spares.findIndex((spare) => spare.length === bytes);
  return (index >= 0 && spares.splice(index, 1)[0]) || skimmableBuffer(bytes);
}

export function returnBuffer(buffer: Buffer): void {
  if (buffer.length >= CHUNK_BYTES && buffer.length <= MAX_SPARE_BYTES) spares.push(buffer);
}
