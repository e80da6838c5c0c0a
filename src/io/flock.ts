import { constants } from "node:os";
import { caught, FileError } from "../core/errors.js";
import type { Ownership } from "../core/session.js";
import type { OpenFile } from "./files.js";
import { withFile } from "./files.js";
import { lazyPackage } from "./lazy.js";

const LOCK_EXCLUSIVE = 2;
const LOCK_NON_BLOCKING = 4;

const koffi = lazyPackage<typeof import("koffi")>("koffi");

export type Lease = { state: "acquirable" | "contended" | "missing" } | { state: "error"; cause: string };

let flock: ((fd: number, operation: number) => number) | undefined;

function loadFlock(): (fd: number, operation: number) => number {
  if (process.platform === "win32") throw new Error("Windows has no flock(2)");
  try {
    flock ??= koffi().load(null).func("int flock(int, int)");
  } catch {
    throw new Error("the optional package koffi is not installed, so flock(2) cannot be called");
  }
  return flock;
}

/** Asks the kernel whether anybody holds flock(2) on a file. Closing it at once releases what was taken. */
export function probeLease(path: string): Lease {
  const probe = ({ fd }: OpenFile): Lease => {
    if (loadFlock()(fd, LOCK_EXCLUSIVE | LOCK_NON_BLOCKING) === 0) return { state: "acquirable" };
    const errno = koffi().errno();
    if (errno === constants.errno.EWOULDBLOCK) return { state: "contended" };
    throw new Error(`flock(2) failed with errno ${errno}`);
  };
  const lease = caught(FileError, () => withFile(path, probe));
  if (!(lease instanceof FileError)) return lease;
  return lease.missing ? { state: "missing" } : { state: "error", cause: lease.reason };
}

/** A missing file proves nothing: an older version takes no lease, and an owner can outlive its file. */
export function ownerOfLease(path: string | undefined): Ownership {
  const state = path === undefined ? "missing" : probeLease(path).state;
  return state === "contended" ? "live" : state === "acquirable" ? "none" : "unknown";
}
