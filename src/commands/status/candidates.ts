import { agentsIn } from "../../agents/registry.js";
import type { Agent } from "../../core/agent.js";
import type { Environment } from "../../core/environment.js";
import type { Listing, Session } from "../../core/session.js";
import { PRESUMED_RUNNING_MS } from "../../sessions/activity.js";

function runningTest({ store }: Agent, env: Environment): (session: Session) => boolean {
  const claimed = store.claimedIds && new Set(store.claimedIds(env));
  return (session) => {
    const isRecent = env.now - session.modifiedAt < PRESUMED_RUNNING_MS;
    const owner = claimed?.has(session.id) === false ? "unknown" : store.owner(session, env);
    return owner === "live" || (owner === "unknown" && isRecent);
  };
}

/** The top-level sessions that may be running, found without reading a log. */
export function candidates({ sessions, unreadable }: Listing, env: Environment): Listing {
  const tests = new Map(agentsIn(env).map((agent) => [agent.name, runningTest(agent, env)]));
  return { sessions: sessions.filter((one) => !one.parentId && tests.get(one.runtime)?.(one)), unreadable };
}
