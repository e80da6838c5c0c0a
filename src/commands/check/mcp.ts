import { z } from "zod";
import { tool } from "../kit/mcp.js";
import { check } from "./run.js";

export const tools = {
  check: tool(
    "Check each agent's install: binary, settings, credentials (presence only), trust, lost sessions, instruction files, skills, hooks and MCP servers. Items are the layers; context has each agent's first failure. Runs nothing but the agent's --version.",
    { workspace: z.string().optional().describe("The project whose settings count.") },
    async (input, env) => {
      const { workspace, runtimes, prices } = await check(env, input);
      const items = runtimes.flatMap(({ runtime, checks }) => checks.map((layer) => ({ runtime, ...layer })));
      return { items, context: { workspace, prices, runtimes: runtimes.map(({ checks: _, ...report }) => report) } };
    },
  ),
};
