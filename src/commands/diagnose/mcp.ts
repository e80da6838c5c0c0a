import { z } from "zod";
import { listing, sessionInput, sinceInput, tool } from "../kit/mcp.js";
import { diagnose } from "./run.js";

export const tools = {
  diagnose: tool(
    "Start here when a coding agent looped, stalled, wasted tokens or misreported its work. Items are findings, worst first, each with its evidence and next action. With no session, covers this workspace's last 7 days. A healthy session has none.",
    {
      session: sessionInput.optional(),
      sessions: z.array(sessionInput).optional().describe("Several sessions, in place of `session`."),
      all: z.boolean().optional().describe("Every workspace. Give `since` too on a large store."),
      since: sinceInput,
    },
    async ({ session, sessions, ...scope }, env) => {
      const selectors = session === undefined ? sessions : [session, ...(sessions ?? [])];
      return listing(await diagnose(env, { selectors, ...scope, cache: false }), "findings");
    },
  ),
};
