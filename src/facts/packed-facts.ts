import { compressDetails, type Details, detailsAsText } from "../core/details.js";
import type { Basics, Facts } from "../core/facts.js";
import { holdsCredential } from "../privacy/secrets.js";

/** Facts as a reading leaves them, before their details are compressed. */
export type FreshFacts = Omit<Facts, "details"> & Details;

/** Facts as they pass between threads and are cached: a line of JSON, and then any details. */
export interface Packed {
  bytes: Uint8Array;
  /** Every file of the session was read, and no credential has found its way into the facts. */
  isFitToCache: boolean;
}

const NEWLINE = 0x0a;

export function packBasics(basics: Basics, details?: string): Packed {
  const json = JSON.stringify(basics);
  const parts = [Buffer.from(`${json}\n`), ...(details === undefined ? [] : [compressDetails(details)])];
  return {
    // A small Buffer lies in a shared block, all of which a message to another thread would copy.
    bytes: new Uint8Array(Buffer.concat(parts)),
    isFitToCache: basics.coverage.unreadable.length === 0 && !holdsCredential(json) && !holdsCredential(details ?? ""),
  };
}

export function packFacts({ carried, files, claims, ...rest }: FreshFacts): Packed {
  return packBasics(rest, detailsAsText({ carried, files, claims }));
}

export function unpack<Known extends Basics>(bytes: Uint8Array): Known {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = buffer.indexOf(NEWLINE);
  const known = JSON.parse(buffer.toString("utf8", 0, end));
  if (end + 1 < bytes.length) known.details = bytes.subarray(end + 1);
  return known;
}
