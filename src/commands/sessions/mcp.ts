import { sinceInput, tool } from "../kit/mcp.js";
import { sessions } from "./run.js";

export const tools = {
  sessions: tool(
    "Find a session. Items are the sessions of every agent, newest first; pass one's transcript_ref to the other tools. The newest is not always the current one: compare its workspace and time.",
    { since: sinceInput },
    async (input, env, { offset, limit }) => {
      const { sessions: items, elided, ...context } = await sessions(env, { ...input, limit: offset + limit });
      return { items, context, total: items.length + elided };
    },
  ),
};
