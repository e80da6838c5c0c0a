import { z } from "zod";
import { listing, tool } from "../kit/mcp.js";
import { listMetrics, listRunbooks, showRunbook } from "./run.js";

export const tools = {
  runbooks: tool(
    "List the runbooks, read one (items are its sections), or list the metrics that a runbook's checks can test.",
    {
      name: z
        .string()
        .regex(/^[^/\\.]+$/)
        .optional()
        .describe("Read this runbook."),
      metrics: z.boolean().optional().describe("List the metrics instead."),
    },
    async ({ name, metrics }, env) => {
      if (metrics) return listing(listMetrics(), "metrics");
      if (name === undefined) return listing(await listRunbooks(env), "runbooks");
      const { text, ...context } = showRunbook(env, name);
      return { items: text.split(/^(?=## )/m), context };
    },
  ),
};
