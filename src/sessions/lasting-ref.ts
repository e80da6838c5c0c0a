import { realpathSync } from "node:fs";

const DESCRIPTOR = /^\/dev\/(?:stdin|fd\/\d+)(?=$|@)/;

function fileBehind(descriptor: string): string | undefined {
  try {
    const path = realpathSync.native(descriptor);
    return /^\/(?:dev|proc)\//.test(path) ? undefined : path;
  } catch {
    return undefined; // A pipe has no path.
  }
}

/** A later command cannot read this one's input, so it names the file behind that input, or else `SAVED_LOG`. */
export const lastingRef = (ref: string): string =>
  ref.replace(DESCRIPTOR, (descriptor) => fileBehind(descriptor) ?? "SAVED_LOG");
