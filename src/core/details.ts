import { inflateRawSync } from "node:zlib";
import type { Carried } from "./carried.js";

/** Over half of a session's facts, and seldom looked at. They are kept compressed, so that a large store fits in memory. */
export interface Details {
  carried: Carried;
  /** Digests of the paths that the session's calls name. */
  files: string;
  /** Its claims and what they rest on, as JSON. `work/claims/book.ts` reads it. */
  claims: string;
}

export function detailsAsText({ carried, files, claims }: Details): string {
  return [carried.sources, carried.additions, files, claims].join("\n");
}

/** `details` is that text, deflated. */
export function detailsOf({ details }: { details: Uint8Array }): Details {
  const [sources = "", additions = "", files = "", claims = ""] = String(inflateRawSync(details)).split("\n");
  return { carried: { sources, additions }, files, claims };
}
