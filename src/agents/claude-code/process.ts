import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { errorCode } from "../../core/errors.js";
import { asNumber, asObject, asString, parseJson } from "../../core/json.js";
import type { Ownership, Session } from "../../core/session.js";
import { listFolder, readText } from "../../io/files.js";
import { roots } from "./store.js";

const START_TIME_FIELD = 19;

/** A `sessions/<pid>.json` file. It stays after a kill, so it is only a hint. */
export interface ProcessRecord {
  path: string;
  pid: number;
  procStart: string | undefined;
  status: string | undefined;
}

export function processRecords(session: Session, env: Environment): ProcessRecord[] {
  const folders = roots(env).map((root) => join(root, "sessions"));
  const paths = folders.flatMap((folder) => listFolder(folder).map((entry) => join(folder, entry.name)));
  return paths.flatMap((path) => {
    try {
      const record = asObject(path.endsWith(".json") ? parseJson(readText(path)) : undefined);
      const pid = asNumber(record.pid);
      if (record.sessionId !== session.id || pid === undefined || pid <= 0) return [];
      return { path, pid, procStart: asString(record.procStart), status: asString(record.status) };
    } catch {
      return []; // Its process has just exited and removed it.
    }
  });
}

/** Whether that very process still runs. On Linux its start time rules out a reused PID. */
export function isRunning({ pid, procStart }: ProcessRecord): boolean {
  try {
    if (!existsSync("/proc/self/stat")) return process.kill(pid, 0); // Signal 0 only asks; nothing is delivered.
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] !== "Z" && (procStart === undefined || fields[START_TIME_FIELD] === procStart);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

export function owner(session: Session, env: Environment): Ownership {
  const records = processRecords(session, env);
  return records.length === 0 ? "unknown" : records.some(isRunning) ? "live" : "none";
}
