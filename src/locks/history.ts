import { basename, dirname } from "node:path";
import { collectorOf, sinkFor } from "../core/collector.js";
import type { Coverage } from "../core/coverage.js";
import type { Position, SessionInfo } from "../core/event.js";
import type { LockSigns, Scanned } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import type { Session } from "../core/session.js";
import { redactSecrets } from "../privacy/secrets.js";
import { readSession } from "../sessions/read.js";
import { stepsOf } from "../work/shell/steps.js";

const REMOVERS = new Set(["rm", "unlink", "mv", "trash", "shred"]);
const UUIDS = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const LOCK_NAME = /^[\w.*-]{1,100}$/;

/** What a session's log says that bears on its lock. */
export interface LockHistory extends Pick<SessionInfo, "workspace" | "version" | "parentId">, LockSigns {
  coverage: Coverage;
}

function noteRemovals({ removals }: LockSigns, line: string, { seq }: Position): void {
  if (!line.includes("lock")) return;
  for (const { program, args } of stepsOf(line)) {
    const deletes = program === "find" && (args.includes("-delete") || args.includes("rm"));
    for (const path of deletes || REMOVERS.has(program) ? args : []) {
      const name = basename(path);
      const folder = name.startsWith("*") ? redactSecrets(basename(dirname(path))) : "";
      if (LOCK_NAME.test(name) && `${folder}/${name}`.includes("lock"))
        removals.push({ name: redactSecrets(name), folder, ids: line.match(UUIDS) ?? [], seq });
    }
  }
}

export const lockSignsFold: Fold<LockSigns, LockSigns> = {
  start: () => ({ removals: [] }),
  on: {
    user_shell: (signs, { at, command }) => noteRemovals(signs, command, at),
    tool_result(signs, { outcome, call }) {
      if (outcome === "ok" && call?.action.type === "shell") noteRemovals(signs, call.action.command, call.at);
    },
    state_fault(signs, { at, fault }) {
      if (fault === "concurrent_writers") signs.secondWriter ??= at.seq;
    },
  },
  finish: (signs) => signs,
};

/** The record of the first command that removed or moved this lock. */
export function removalOf({ removals }: LockSigns, lockPath: string, sessionId: string): number | undefined {
  const [lockName, lockFolder] = [basename(lockPath), basename(dirname(lockPath))];
  return removals.find(({ name, folder, ids }) => {
    const byWildcard = !lockName.startsWith(".") && /^\*(?:\.lock)?$/.test(name) && folder === lockFolder;
    return (name === lockName || byWildcard) && (ids.length === 0 || ids.includes(sessionId));
  })?.seq;
}

export function lockHistoryIn({ session, facts: { profile, lock, coverage } }: Scanned): LockHistory {
  const { workspace, version, parentId } = profile;
  return { workspace, version, parentId: session.parentId ?? parentId, ...lock, coverage };
}

export function readLockHistory(session: Session): LockHistory {
  const info: SessionInfo = { parentId: session.parentId };
  const signs = collectorOf(lockSignsFold);
  const session_info = ({ workspace, moved, version, parentId }: SessionInfo): void => {
    if (moved || info.workspace === undefined) info.workspace = workspace;
    info.version = version ?? info.version;
    info.parentId ??= parentId;
  };
  const coverage = readSession(session, sinkFor([signs, { on: { session_info } }]), { conversationOnly: true });
  return { ...info, ...signs.finish(), coverage };
}
