import type { Agent } from "../../core/agent.js";
import { owner } from "./process.js";
import { inlineChildren, read } from "./read.js";
import { childLogs, list, NAME, recognize, roots } from "./store.js";

export const claudeCode: Agent = {
  name: NAME,
  title: "Claude Code",
  aliases: ["claude"],
  sideFiles: /[/\\](?:history\.jsonl|agent-[^/\\]+\.meta\.json|(?:mcp-logs-[^/\\]+|tool-results)[/\\][^/\\]+)$/,
  roots,
  list,
  recognize,
  children: (session) => [...childLogs(session), ...inlineChildren(session)],
  open: (session, sink) => ({ advance() {}, finish: () => read(session, sink) }),
  leasePath: () => undefined,
  owner,
  resumeCommand: (session) => ["claude", "--resume", session.id],
  install: async () => (await import("./install.js")).install,
};
