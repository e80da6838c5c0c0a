import { agentsIn } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { DoctorError, UsageError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import { selectSession, sessionAtPath } from "./select.js";

/** Three ways to name a session, of which at most one may be used. */
export interface SessionChoice {
  selector?: string;
  sessionId?: string;
  sessionLog?: string;
}

/** The session that runs this command, as its agent's variable says. */
export function currentSession(env: Environment): Session {
  const known = agentsIn(env).flatMap(({ name, currentSession: told }) =>
    told ? { ...told, name, value: env.vars[told.variable] } : [],
  );
  const [only, ...others] = known.filter(({ value }) => value);
  if (!only?.value) {
    const unset = known.length > 0 ? ` Not set: ${known.map(({ variable }) => variable).join(", ")}.` : "";
    throw new UsageError(`name a session (\`agent-doctor sessions\` lists them); the latest is never guessed.${unset}`);
  }
  if (others.length > 0) {
    const names = [only, ...others].map(({ variable }) => variable).join(" and ");
    throw new DoctorError(`the current session is ambiguous: ${names} are set. Choose with --runtime.`);
  }
  const within = { ...env, runtime: only.name };
  return only.holds === "path" ? sessionAtPath(only.value, within) : selectSession(only.value, within);
}

export function chosenSession({ selector, sessionId, sessionLog }: SessionChoice, env: Environment): Session {
  const given = [selector, sessionId, sessionLog].filter((choice) => choice !== undefined);
  if (given.length > 1) throw new UsageError("give only one of a selector, --session-id and --session-log");
  if (sessionLog !== undefined) return sessionAtPath(sessionLog, env);
  return given[0] === undefined ? currentSession(env) : selectSession(given[0], env);
}
