import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { errorCode } from "../../core/errors.js";
import { asNumber, asObject, asString, type JsonObject, parseJson } from "../../core/json.js";
import type { Ownership, OwnStatus, Session } from "../../core/session.js";
import { listFolder, readText } from "../../io/files.js";
import { roots } from "./store.js";

const START_TIME_FIELD = 19;

/** A `sessions/<pid>.json` file. It stays after a kill, so it is only a hint. */
export interface ProcessRecord {
  path: string;
  pid: number;
  procStart: string | undefined;
  sessionId: string;
  status: OwnStatus | undefined;
  /** It was written in another PID namespace, where its pid means something else. */
  foreign: boolean;
}

/** A Linux domain reads `linux:<machine>:pid:[<namespace>]`. */
function isForeign(pidDomain: string | undefined): boolean {
  if (!pidDomain?.startsWith("linux:")) return false;
  try {
    return !pidDomain.endsWith(`:${readlinkSync("/proc/self/ns/pid")}`);
  } catch {
    return true; // This system has no such namespaces.
  }
}

function statusIn({ status, waitingFor, statusUpdatedAt }: JsonObject): OwnStatus | undefined {
  const since = asNumber(statusUpdatedAt);
  if (status === "waiting")
    return { doing: /permission|approv|sandbox/i.test(asString(waitingFor) ?? "") ? "permission" : "question", since };
  return status === "busy" ? { doing: "work", since } : status === "idle" ? { doing: "nothing", since } : undefined;
}

function readRecords(env: Environment): ProcessRecord[] {
  const folders = roots(env).map((root) => join(root, "sessions"));
  const paths = folders.flatMap((folder) => listFolder(folder).map((entry) => join(folder, entry.name)));
  return paths.flatMap((path) => {
    try {
      const record = asObject(path.endsWith(".json") ? parseJson(readText(path)) : undefined);
      const pid = asNumber(record.pid);
      const sessionId = asString(record.sessionId);
      if (sessionId === undefined || pid === undefined || pid <= 0) return [];
      const foreign = isForeign(asString(record.pidDomain));
      return { path, pid, procStart: asString(record.procStart), sessionId, status: statusIn(record), foreign };
    } catch {
      return []; // Its process has just exited and removed it.
    }
  });
}

/** An environment stands for one moment, so the records are read once for each. */
const recordsAt = new WeakMap<Environment, ProcessRecord[]>();

function allRecords(env: Environment): ProcessRecord[] {
  const records = recordsAt.get(env) ?? readRecords(env);
  recordsAt.set(env, records);
  return records;
}

export const claimedIds = (env: Environment): string[] => allRecords(env).map(({ sessionId }) => sessionId);

export function processRecords(session: Session, env: Environment): ProcessRecord[] {
  return allRecords(env).filter(({ sessionId }) => sessionId === session.id);
}

/** Whether that very process is seen to run. On Linux its start time rules out a reused PID. */
export function isRunning({ pid, procStart, foreign }: ProcessRecord): boolean {
  if (foreign) return false;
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
  if (records.some(isRunning)) return "live";
  return records.length === 0 || records.some((record) => record.foreign) ? "unknown" : "none";
}

/** The status of a process that is seen to run, or else of one in another PID namespace. */
export function ownStatus(session: Session, env: Environment): OwnStatus | undefined {
  const records = processRecords(session, env);
  return (records.find(isRunning) ?? records.find(({ foreign }) => foreign))?.status;
}
