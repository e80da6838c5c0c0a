import { z } from "zod";
import { SEVERITIES } from "../../core/finding.js";
import { listing, sessionInput, sinceInput, tool } from "../kit/mcp.js";
import { briefOf } from "./brief.js";
import { type DiagnoseOptions, diagnose } from "./run.js";

const INPUTS = {
  session: sessionInput.optional(),
  sessions: z.array(sessionInput).optional().describe("Several sessions, in place of `session`."),
  all: z.boolean().optional().describe("Every workspace. Give `since` too on a large store."),
  since: sinceInput,
  workspace: z.string().optional().describe("Only the sessions of this folder."),
  severity: z.enum(SEVERITIES).optional().describe("Only findings of at least this severity."),
  categories: z.array(z.string()).optional().describe("Only findings of these categories."),
};

function optionsIn({ session, sessions, ...rest }: z.infer<z.ZodObject<typeof INPUTS>>): DiagnoseOptions {
  return { ...rest, selectors: session === undefined ? sessions : [session, ...(sessions ?? [])], cache: false };
}

export const tools = {
  digest: tool(
    "Start here when a coding agent looped, stalled, wasted tokens or misreported its work. Items are the few causes that matter most, each with how often, at what cost, and a remedy. With no session, covers this workspace's last 7 days.",
    INPUTS,
    async (input, env) =>
      listing(briefOf(await diagnose(env, { ...optionsIn(input), digest: true, withoutSessions: true })), "causes"),
  ),
  diagnose: tool(
    "Every finding in full, worst first, each with its evidence and next action. Use it for one session, or for a category that `digest` left out. A healthy session has none.",
    INPUTS,
    async (input, env) => listing(await diagnose(env, optionsIn(input)), "findings"),
  ),
};
