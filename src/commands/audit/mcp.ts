import { z } from "zod";
import { listing, sessionInput, sinceInput, tool } from "../kit/mcp.js";
import { audit } from "./run.js";

export const tools = {
  audit: tool(
    "See whether one pattern recurs: run one runbook over `sessions`, or over all those active `since`. Items are findings. Context has the manual steps, and the checks that could not be evaluated, which did not pass.",
    {
      runbook: z.string().describe("A runbook's name, or a draft's path."),
      sessions: z.array(sessionInput).optional(),
      since: sinceInput,
    },
    async (input, env) => listing(await audit(env, { ...input, cache: false }), "findings"),
  ),
};
