import type { Agent } from "../../core/agent.js";
import { owner } from "./process.js";
import { inlineChildren, RECORDS, read } from "./read.js";
import { childLogs, list, NAME, recognize, roots } from "./store.js";

export const claudeCode: Agent = {
  name: NAME,
  title: "Claude Code",
  aliases: ["claude"],
  store: {
    sideFiles: /[/\\](?:history\.jsonl|agent-[^/\\]+\.meta\.json|(?:mcp-logs-[^/\\]+|tool-results)[/\\][^/\\]+)$/,
    roots,
    list,
    recognize,
    childFinder: () => (session) => [...childLogs(session), ...inlineChildren(session)],
    owner,
  },
  records: RECORDS,
  open: (session, sink) => ({ advance() {}, finish: () => read(session, sink) }),
  resume: (session) => ["claude", "--resume", session.id],
  install: async () => (await import("./install.js")).install,
};
