import type { Inspection, ReservedTurn } from "../../agents/registry.js";
import { agentsIn, inspectionOf } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { caught, DoctorError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { type UnreadableSession, unlistedSession } from "../../sessions/inspect.js";
import { listSessions } from "../../sessions/select.js";
import { plural } from "../../util/format.js";

export interface TurnIds {
  state_base: string | null;
  sessions_scanned: number;
  sessions: { session_id: string; transcript_ref: string; transcript_path: string; reserved_turns: ReservedTurn[] }[];
  /** A session that could be read only in part is listed here too. */
  unreadable: UnreadableSession[];
  /** The agents that give their turns no such ids, and so were not scanned. */
  not_recorded_by: string[];
}

function scan(env: Environment, session: Session, inspection: Inspection, result: TurnIds): void {
  const names = { session_id: session.id, transcript_ref: session.ref };
  result.sessions_scanned++;
  const read = caught(DoctorError, () => inspection.reservedTurns(session, env));
  if (read instanceof DoctorError) return void result.unreadable.push({ ...names, error: read.message });
  const { turns, coverage } = read;
  if (turns.length > 0) result.sessions.push({ ...names, transcript_path: session.path, reserved_turns: turns });
  if (coverage.corrupt_count > 0)
    result.unreadable.push({ ...names, error: `${plural(coverage.corrupt_count, "line")} could not be read` });
}

/** Finds stored turn ids that collide with those that the agent makes from an entry's index. */
export async function turnids(env: Environment): Promise<TurnIds> {
  const result: TurnIds = { state_base: null, sessions_scanned: 0, sessions: [], unreadable: [], not_recorded_by: [] };
  for (const runtime of agentsIn(env)) {
    const inspection = await inspectionOf(runtime.name);
    if (!inspection) {
      result.not_recorded_by.push(runtime.name);
      continue;
    }
    result.state_base = inspection.stateRoot(env);
    const { sessions, unreadable } = listSessions({ ...env, runtime: runtime.name });
    for (const session of sessions) scan(env, session, inspection, result);
    for (const one of unreadable) result.unreadable.push(unlistedSession(one));
  }
  return result;
}
