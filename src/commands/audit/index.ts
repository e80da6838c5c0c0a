import { UsageError } from "../../core/errors.js";
import type { Invocation, Reply } from "../kit/command.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";
import type { Auditor } from "./run.js";

export async function runAudit({ flags, env }: Invocation, auditor?: Auditor): Promise<Reply> {
  const { audit } = await import("./run.js");
  const { renderAudit } = await import("./text.js");
  const runbook = flags.text("runbook");
  if (!runbook) throw new UsageError("audit needs --runbook; `agent-doctor runbook list` shows the names");
  const options = {
    runbook,
    sessions: flags.items("sessions"),
    since: flags.text("since"),
    findings: flags.inputFile("findings"),
  };
  return reply(await whileReading(flags, (reading) => audit(env, { ...options, ...reading }, auditor)), renderAudit);
}

export const auditCommand: Command = {
  name: "audit",
  summary: "Run one runbook over many sessions",
  options: [
    ["--runbook <name>", "a runbook's name, or the path of one"],
    ["--sessions <list>", "selectors, separated by commas"],
    ["--since <time>", "instead, every session active since then"],
    ["--findings <file>", "validate and merge the findings of its manual steps"],
    NO_CACHE_OPTION,
  ],
  examples: ["audit --runbook error-loop --since 7d", "audit --runbook ./force-push.md --sessions 3f2a91,019e7d96"],
  mcp: () => import("./mcp.js"),
  run: runAudit,
};
