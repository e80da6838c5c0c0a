import { z } from "zod";
import { sessionInput, tool } from "../kit/mcp.js";
import { evidence } from "./run.js";

const MAX_EVENTS = 1000;

export const tools = {
  evidence: tool(
    `What a session and its subagents did, without anything that was said. Items are the last ${MAX_EVENTS} matching events, newest first: tool calls, outcomes, hooks, approvals. Prefer this to the transcript.`,
    {
      session: sessionInput,
      kinds: z.array(z.string()).optional().describe("Only these kinds, such as tool_result, hook or approval."),
      tool: z.string().optional().describe("Only this tool."),
      path: z.string().optional().describe("Only calls that name this path."),
    },
    async ({ session: selector, ...filter }, env) => {
      const { events, ...context } = await evidence(env, { selector, ...filter, limit: MAX_EVENTS });
      return { items: events.toReversed(), context };
    },
  ),
};
