import { deflateRawSync } from "node:zlib";
import { type Details, detailsAsText } from "../core/details.js";
import type { Facts, SpendFacts } from "../core/facts.js";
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

export function packAsJson(facts: SpendFacts): Packed {
  const json = JSON.stringify(facts);
  return {
    bytes: new TextEncoder().encode(`${json}\n`),
    isFitToCache: facts.coverage.unreadable.length === 0 && !holdsCredential(json),
  };
}

/** The facts of a log that `isGrowing` are soon outdated, so their details are stored without being made smaller. */
export function packFacts({ carried, files, claims, ...rest }: FreshFacts, isGrowing = false): Packed {
  const { bytes, isFitToCache } = packAsJson(rest);
  const details = detailsAsText({ carried, files, claims });
  return {
    // A small Buffer lies in a shared block, all of which a message to another thread would copy.
    bytes: new Uint8Array(Buffer.concat([bytes, deflateRawSync(details, { level: isGrowing ? 0 : 1 })])),
    isFitToCache: isFitToCache && !holdsCredential(details),
  };
}

export function unpack<Known extends SpendFacts>(bytes: Uint8Array): Known {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = buffer.indexOf(NEWLINE);
  const known = JSON.parse(buffer.toString("utf8", 0, end));
  if (end + 1 < bytes.length) known.details = bytes.subarray(end + 1);
  return known;
}
