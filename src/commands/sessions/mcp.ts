import { z } from "zod";
import { sinceInput, tool } from "../kit/mcp.js";
import { sessions } from "./run.js";

export const tools = {
  sessions: tool(
    "Find a session. Items are the sessions of every agent, newest first; pass one's transcript_ref to the other tools. The newest is not always the current one: compare its workspace and time.",
    {
      since: sinceInput,
      workspace: z.string().optional().describe("Only those of this folder."),
      file: z.string().optional().describe("Only those with a call that names this file."),
      command: z.string().optional().describe("Only those that ran a command with this text."),
      text: z.string().optional().describe("Only those whose conversation holds this text."),
    },
    async (input, env, { offset, limit }) => {
      const {
        sessions: items,
        elided,
        ...context
      } = await sessions(env, { ...input, limit: offset + limit, cache: false });
      return { items, context, total: items.length + elided };
    },
  ),
};
