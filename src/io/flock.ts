import { closeSync } from "node:fs";
import { constants } from "node:os";
import { causeOf, FileError } from "../core/errors.js";
import type { Ownership } from "../core/session.js";
import { openRegularFile } from "./files.js";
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
  let fd: number | undefined;
  try {
    fd = openRegularFile(path).fd;
    if (loadFlock()(fd, LOCK_EXCLUSIVE | LOCK_NON_BLOCKING) === 0) return { state: "acquirable" };
    const errno = koffi().errno();
    if (errno === constants.errno.EWOULDBLOCK) return { state: "contended" };
    return { state: "error", cause: `flock(2) failed with errno ${errno}` };
  } catch (error) {
    if (error instanceof FileError)
      return error.missing ? { state: "missing" } : { state: "error", cause: error.reason };
    return { state: "error", cause: causeOf(error) };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** A missing file proves nothing: an older version takes no lease, and an owner can outlive its file. */
export function ownerOfLease(path: string | undefined): Ownership {
  const state = path === undefined ? "missing" : probeLease(path).state;
  return state === "contended" ? "live" : state === "acquirable" ? "none" : "unknown";
}
