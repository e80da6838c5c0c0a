import { agentNamed } from "../agents/registry.js";
import type { Unreadable } from "../core/session.js";

/** Why something was not read, as a clause. If an agent has outrun us, it says that, and what to do. */
export function whyUnread({ error, outrun_by }: Unreadable): string {
  const cause = error.replace(/\.$/, "");
  if (outrun_by === undefined) return cause;
  return `${agentNamed(outrun_by).title} writes logs that this agent-doctor cannot fully read, so problems may be missed until you update it: ${cause}`;
}
