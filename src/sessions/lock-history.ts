import { basename, dirname } from "node:path";
import type { Coverage } from "../core/coverage.js";
import type { Position } from "../core/event.js";
import type { Session } from "../core/session.js";
import { stepsOf } from "../util/shell/steps.js";
import { readSession } from "./read.js";

const REMOVERS = new Set(["rm", "unlink", "mv", "trash", "shred"]);
const ANY_UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** What a session's log says that bears on its lock. */
export interface LockHistory {
  workspace?: string;
  version?: string;
  parentId?: string;
  /** The first command that removed or moved the lock. */
  removal?: Position;
  /** Two processes have written to the log. */
  secondWriter?: Position;
  coverage: Coverage;
}

function removesLock(line: string, lockPath: string, sessionId: string): boolean {
  const name = basename(lockPath);
  const folder = basename(dirname(lockPath));
  if (!line.includes(name) && !line.includes(`${folder}/*`)) return false;
  if (ANY_UUID.test(line) && !line.includes(sessionId)) return false;
  const isLock = (word: string): boolean =>
    basename(word) === name ||
    (!name.startsWith(".") && /^\*(?:\.lock)?$/.test(basename(word)) && basename(dirname(word)) === folder);
  return stepsOf(line).some(({ program, args: words }) => {
    const deletes = program === "find" && (words.includes("-delete") || words.includes("rm"));
    return (deletes || REMOVERS.has(program)) && words.some(isLock);
  });
}

export function readLockHistory(session: Session, lockPath: string | undefined): LockHistory {
  const history: Omit<LockHistory, "coverage"> = { parentId: session.parentId };
  const consider = (command: string, at: Position): void => {
    if (lockPath && removesLock(command, lockPath, session.id)) history.removal ??= at;
  };
  const coverage = readSession(
    session,
    (event) => {
      if (event.kind === "session_info") {
        history.workspace ??= event.workspace;
        history.version = event.version ?? history.version;
        history.parentId ??= event.parentId;
      } else if (event.kind === "user_shell") consider(event.command, event.at);
      else if (event.kind === "state_fault" && event.fault === "concurrent_writers") history.secondWriter ??= event.at;
      else if (event.kind === "tool_result" && event.outcome === "ok" && event.call?.action.type === "shell")
        consider(event.call.action.command, event.call.at);
    },
    { conversationOnly: true },
  );
  return { ...history, coverage };
}
