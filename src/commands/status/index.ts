import { UsageError } from "../../core/errors.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION } from "../kit/parameters.js";

export const statusCommand: Command = {
  name: "status",
  everyday: true,
  summary: "Show what each running session is doing, and which need you",
  args: [["[selector...]", "these sessions, whether or not they run"]],
  options: [
    ["--follow", "keep it current, and ring when a session needs you"],
    ["--line", "print one row for Claude Code's status line, or none"],
    NO_CACHE_OPTION,
  ],
  examples: ["status", "status --follow", "status --follow --json"],
  mcp: () => import("./mcp.js"),
  async run({ args, flags, env }) {
    const { status } = await import("./run.js");
    const { renderStatus } = await import("./text.js");
    const options = { selectors: args, cache: !flags.off("cache") };
    if (flags.on("line")) {
      if (flags.on("follow") || args.length > 0) throw new UsageError("--line takes no selector and no --follow");
      const { renderLine, statusOfInput } = await import("./line.js");
      return reply(await statusOfInput(env, options), (result) => renderLine(result, env.vars.COLUMNS));
    }
    if (flags.on("follow")) return (await import("./follow.js")).follow(env, options, flags.on("json"));
    return reply(await status(env, options), renderStatus);
  },
};
