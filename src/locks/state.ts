import { setTimeout as sleep } from "node:timers/promises";
import type { LockLayout, ProcessHint } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import type { Session } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import { type Lease, probeLease } from "../io/flock.js";
import { familyOf } from "../sessions/select.js";
import { type LockHistory, removalOf } from "./history.js";
import { type Holder, holdersOf } from "./holders.js";

const POLL_MS = 50;
/** A log that is older than this and has no owner is not watched. */
const RECENT_MS = 5000;

export type LockClass = "no_owner" | "live_active" | "live_idle" | "legacy_artifacts" | "unsafe_mutation" | "unknown";

export interface Observation {
  lease: Lease;
  holders: Holder[];
  processes: ProcessHint[];
  advancing: boolean | null;
  /** This session's owner would hold a lease, so writing without one is a fault. */
  needsLease: boolean;
  legacyFiles: string[];
  /** The record of a command that removed or moved the lock file. */
  removal: number | undefined;
  /** The log was written a moment ago. It stands in for `advancing` where there was no time to watch. */
  fresh: boolean;
}

async function grows(files: readonly string[], watchMs: number): Promise<boolean> {
  const before = measureFiles(files).bytes;
  for (let waited = 0; waited < watchMs; waited += POLL_MS) {
    await sleep(POLL_MS);
    if (measureFiles(files).bytes !== before) return true;
  }
  return false;
}

export async function observe(
  env: Environment,
  session: Session,
  {
    path,
    layout,
    watchMs,
    history,
  }: { path: string | undefined; layout: LockLayout; watchMs: number; history: LockHistory },
): Promise<Observation> {
  const probe = (): Lease => (path ? probeLease(path) : { state: "missing" });
  const processes = layout.processHints?.(session, env) ?? [];
  let lease = probe();
  let advancing: boolean | null = null;
  const mayBeOwned = lease.state === "contended" || processes.some((hint) => hint.running);
  const fresh = env.now - session.modifiedAt < RECENT_MS;
  if (watchMs > 0 && (mayBeOwned || fresh)) {
    const files = mayBeOwned ? familyOf(session, env).flatMap((member) => member.files) : session.files;
    advancing = await grows(files, watchMs);
    // An owner may have come or gone meanwhile. Only writing on both sides of a second probe counts against it.
    if (advancing) lease = probe();
    if (advancing && lease.state !== "contended") advancing = await grows(files, watchMs);
  }
  const needsLease = Boolean(path) && !history.parentId && (layout.isTaken?.(session, history.version) ?? true);
  const legacyFiles = layout.legacyFiles?.(session) ?? [];
  const removal = path ? removalOf(history, path, session.id) : undefined;
  return { lease, holders: path ? holdersOf(path) : [], processes, advancing, needsLease, legacyFiles, removal, fresh };
}

export function signsOfMutation({ lease, holders, advancing, needsLease, removal }: Observation): string[] {
  const signs = holders.flatMap(({ pid, unlinked }) =>
    unlinked ? `Process ${pid} holds a lock file that has been removed or replaced.` : [],
  );
  if (advancing && needsLease && (lease.state === "missing" || lease.state === "acquirable"))
    signs.push(`The log grows, though the lock file is ${lease.state === "missing" ? "gone" : "held by nobody"}.`);
  if (removal !== undefined) signs.push(`Record ${removal} is a command that removed or moved the lock file.`);
  return signs;
}

export function classify(seen: Observation, mutated: boolean): LockClass {
  if (mutated) return "unsafe_mutation";
  if (seen.advancing) return "live_active";
  const held = seen.lease.state === "contended" || (seen.lease.state === "error" && seen.holders.length > 0);
  if (held || seen.processes.some((hint) => hint.running))
    return seen.advancing === null && seen.fresh ? "live_active" : "live_idle";
  if (seen.lease.state === "error" || seen.processes.some((hint) => hint.foreign)) return "unknown";
  return seen.legacyFiles.length > 0 ? "legacy_artifacts" : "no_owner";
}
