import { UsageError } from "../../core/errors.js";
import { type Command, reply } from "../kit/command.js";

export const sessionsCommand: Command = {
  name: "sessions",
  everyday: true,
  summary: "List sessions, newest first",
  options: [
    ["--since <time>", "only those changed since then: a duration or a date"],
    ["--bucket <name>", "only those of one project folder"],
    ["--all", "those of every project folder (the default)"],
    ["--limit <n>", "only the newest n"],
  ],
  examples: ["sessions --since 24h", "sessions --limit 5 --json"],
  readOnly: true,
  mcp: () => import("./mcp.js"),
  async load() {
    const { sessions } = await import("./run.js");
    const { renderSessions } = await import("./text.js");
    return async ({ flags, env }) => {
      const options = { since: flags.text("since"), bucket: flags.text("bucket"), limit: flags.integer("limit", 1) };
      if (options.bucket && flags.on("all")) throw new UsageError("--bucket and --all exclude each other");
      return reply(await sessions(env, options), renderSessions);
    };
  },
};
