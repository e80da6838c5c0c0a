import { DoctorError } from "../../core/errors.js";
import { withProgress } from "../progress.js";
import { type CommandSpec, reply } from "../spec.js";
import { NO_CACHE_OPTION } from "./diagnose.js";
import { REPAIR_COMMANDS } from "./repair.js";
import { RUNBOOK_COMMANDS, selectorsIn } from "./runbook.js";

export const AUDIT_COMMANDS: readonly CommandSpec[] = [
  {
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
    async run({ flags, env }) {
      const runbook = flags.text("runbook");
      if (!runbook) throw new DoctorError("audit needs --runbook; `agent-doctor runbook list` shows the names");
      const [{ audit }, { renderAudit }] = await Promise.all([
        import("../../commands/audit/run.js"),
        import("../../commands/audit/text.js"),
      ]);
      const sessions = selectorsIn(flags, "sessions");
      const options = {
        runbook,
        sessions,
        since: flags.text("since"),
        findings: flags.text("findings"),
        cache: !flags.off("cache"),
      };
      return reply(await withProgress((progress) => audit(env, { ...options, progress })), renderAudit);
    },
  },
  ...RUNBOOK_COMMANDS,
  ...REPAIR_COMMANDS,
];
