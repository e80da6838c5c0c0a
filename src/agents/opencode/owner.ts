import type { Session } from "../../core/session.js";
import { realLocation } from "../../io/files.js";
import { hasOpen, processesOf, type RunningProgram } from "../../io/processes.js";
import { likelyOwners } from "../kit/process-owner.js";
import { infoOf, workspaceOf } from "./store.js";

/** opencode 2 installs its program under both names. */
const PROGRAMS = ["opencode", "opencode2"];

/**
 * opencode 2 runs turns in a server, which by default is a background service that outlives its clients and serves every
 * workspace. A server owns a session only while a turn is claimed, and only if it was there when the session last changed.
 */
function servers(session: Session): RunningProgram[] {
  const running = PROGRAMS.flatMap(processesOf).filter(
    ({ pid, words, startedAt }) =>
      words.includes("serve") && startedAt <= session.modifiedAt && hasOpen(pid, realLocation(session.path)),
  );
  return running.length > 0 && infoOf(session)?.claimed === true ? running : [];
}

export function ownersOf(session: Session): RunningProgram[] {
  const clients = PROGRAMS.flatMap((program) => likelyOwners(program, session, workspaceOf));
  const serving = session.inDatabase ? servers(session) : [];
  return [...serving, ...clients.filter(({ words }) => !words.includes("--service"))];
}
