import { type Command, reply } from "../kit/command.js";
import { CURRENT_SESSION, OPTIONAL_SELECTOR, SESSION_OPTIONS, sessionChoice } from "../kit/parameters.js";

export const evidenceCommand: Command = {
  name: "evidence",
  summary: "Show a short timeline of actions, without content",
  details: CURRENT_SESSION,
  args: [OPTIONAL_SELECTOR],
  options: [
    ...SESSION_OPTIONS,
    ["--workspace <dir>", "fail unless the session belongs to this folder"],
    ["--kind <kinds>", "only these kinds of event, such as hook,tool_result"],
    ["--path <text>", "only calls that name this path, and their results"],
    ["--tool <name>", "only this tool"],
    ["--run-id <id>", "only this run"],
    ["--from-seq <n>", "only from this sequence number"],
    ["--to-seq <n>", "only up to this sequence number"],
    ["--limit <n>", "the most events to show (default 80)"],
  ],
  examples: ["evidence 3f2a91", "evidence 3f2a91 --path src/cart.ts", "evidence 3f2a91 --kind hook,approval"],
  mcp: () => import("./mcp.js"),
  async run(invocation) {
    const { evidence } = await import("./run.js");
    const { renderEvidence } = await import("./text.js");
    const { flags, env } = invocation;
    const result = await evidence(env, {
      ...sessionChoice(invocation),
      workspace: flags.text("workspace"),
      kinds: flags.items("kind"),
      path: flags.text("path"),
      tool: flags.text("tool"),
      runId: flags.text("runId"),
      fromSeq: flags.integer("fromSeq"),
      toSeq: flags.integer("toSeq"),
      limit: flags.integer("limit", 1),
    });
    return reply(result, renderEvidence);
  },
};
