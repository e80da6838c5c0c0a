import { caught, FileError } from "../../core/errors.js";
import type { Event } from "../../core/event.js";
import type { Session } from "../../core/session.js";
import { readSession } from "../../sessions/read.js";

const SESSIONS_READ = 5;
const MAX_SESSION_BYTES = 64 * 2 ** 20;

/** What the latest sessions recorded of hooks and servers that failed. */
export interface RecentErrors {
  sessionsRead: number;
  /** By event. Null if no session that was read records hook failures. */
  hooks: Map<string, number> | null;
  servers: Map<string, number>;
  /** The latest session with a failure of each kind. */
  refs: { hooks?: string; mcp?: string };
}

function failedServer(event: Event): string | undefined {
  if (event.kind === "mcp_server") return event.state === "failed" ? event.server : undefined;
  const action = event.kind === "tool_result" && event.outcome === "server_down" ? event.call?.action : undefined;
  return action?.type === "mcp" ? action.server : undefined;
}

export function readRecentErrors(sessions: readonly Session[]): RecentErrors {
  const hooks = new Map<string, number>();
  const errors: RecentErrors = { sessionsRead: 0, hooks: null, servers: new Map(), refs: {} };
  const latest = sessions
    .filter((session) => !session.parentId && session.bytes <= MAX_SESSION_BYTES)
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  for (const session of latest.slice(0, SESSIONS_READ)) {
    const note = (layer: "hooks" | "mcp", counts: Map<string, number>, name: string): void => {
      counts.set(name, (counts.get(name) ?? 0) + 1);
      errors.refs[layer] ??= session.ref;
    };
    const sink = (event: Event): void => {
      const server = failedServer(event);
      if (server !== undefined) note("mcp", errors.servers, server);
      if (event.kind === "hook" && event.outcome === "failed") note("hooks", hooks, event.event);
    };
    const coverage = caught(FileError, () => readSession(session, sink, { conversationOnly: true }));
    if (coverage instanceof FileError) continue;
    if (!coverage.not_recorded.includes("hook_failures")) errors.hooks = hooks;
    errors.sessionsRead++;
  }
  return errors;
}
