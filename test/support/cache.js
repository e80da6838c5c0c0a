import fs from "node:fs";
import path from "node:path";
import { deserialize } from "node:v8";
import { detailsOf } from "../../src/core/details.ts";
import { unpack } from "../../src/facts/packed-facts.ts";
import { SEAL_BYTES } from "../../src/facts/sealed-file.ts";

/** All the text in a file of the cache, with what it holds in compressed form. */
export function cachedText(file) {
  const bytes = fs.readFileSync(file);
  const entries = path.basename(file).startsWith("facts-") ? [...deserialize(bytes.subarray(SEAL_BYTES)).values()] : [];
  const facts = entries.filter((entry) => entry.bytes.includes("\n")).map((entry) => unpack(entry.bytes));
  const details = facts.flatMap((one) => (one.details ? JSON.stringify(detailsOf(one)) : []));
  // V8 writes some strings with two bytes for each character.
  return [bytes.toString("latin1").replaceAll("\0", ""), ...details].join("\n");
}
