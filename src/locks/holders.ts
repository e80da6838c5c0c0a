import { existsSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listFolder, readText } from "../io/files.js";

const FLOCK_ROW = /^\d+: FLOCK\s+\w+\s+\w+\s+([1-9]\d*) /gm;

export interface Holder {
  pid: number;
  /** The file that it holds is no longer at the path. */
  unlinked: boolean;
}

/** Processes come and go, and those of other users are hidden: what cannot be read is simply not seen. */
function ifVisible<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The processes that Linux lists as holding flock(2) and that have this path open. Elsewhere there are none. */
export function holdersOf(path: string): Holder[] {
  const table = ifVisible(() => readFileSync("/proc/locks", "utf8")) ?? "";
  const real = join(ifVisible(() => realpathSync(dirname(path))) ?? dirname(path), basename(path));
  const pids = new Set([...table.matchAll(FLOCK_ROW)].map((row) => Number(row[1])));
  return [...pids].flatMap((pid) => {
    const folder = `/proc/${pid}/fd`;
    const open = listFolder(folder).map(({ name }) => ifVisible(() => readlinkSync(join(folder, name))));
    if (open.includes(real)) return { pid, unlinked: false };
    return open.includes(`${real} (deleted)`) ? { pid, unlinked: true } : [];
  });
}

/** The PID in a lock file's body, which may be `pid=7`, JSON or a bare number. */
export function pidInFile(path: string): number | undefined {
  const [, named, bare] = /pid\W{1,4}(\d{1,9})\b|^\s*(\d{1,9})\b/i.exec(ifVisible(() => readText(path)) ?? "") ?? [];
  return Number(named ?? bare) || undefined;
}

/** Null where that cannot be told without a signal. */
export function isVisible(pid: number): boolean | null {
  return existsSync("/proc/self") ? existsSync(`/proc/${pid}`) : null;
}
