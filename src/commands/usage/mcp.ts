import { z } from "zod";
import { listing, sessionInput, sinceInput, tool } from "../kit/mcp.js";
import { GROUPINGS, usage } from "./run.js";

export const tools = {
  usage: tool(
    "Where the tokens and the money went. Items are rows. With no session, covers this workspace's last 7 days.",
    {
      by: z
        .enum(GROUPINGS)
        .optional()
        .describe("`window` is the five-hour allowance; `tool` and `source` split the prompts by what they carried."),
      troubles: z.boolean().optional().describe("Also count troubles per 100 turns."),
      session: sessionInput.optional(),
      all: z.boolean().optional().describe("Every workspace."),
      since: sinceInput,
    },
    async ({ session, ...options }, env) =>
      listing(await usage(env, { ...options, selectors: session ? [session] : [], cache: false }), "rows"),
  ),
};
