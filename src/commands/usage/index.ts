import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION, SCOPE_OPTIONS, SELECTORS_ARG, scopeIn } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";

export const usageCommand: Command = {
  name: "usage",
  everyday: true,
  summary: "Show where the tokens and the money went",
  details:
    "A window is the five-hour allowance. By tool or source, each part of a prompt is charged for every request that carried it. By week, or with --troubles, troubles per 100 turns stand beside the spend. Money is at list prices.",
  args: [SELECTORS_ARG],
  options: [
    ["--by <what>", "session (the default), project, day, week, model, window, tool or source"],
    ["--troubles", "also count what went wrong, which takes as long as a diagnosis"],
    ...SCOPE_OPTIONS,
    ["--limit <n>", "show this many rows (default: 20; all with --json)"],
    NO_CACHE_OPTION,
  ],
  examples: [
    "usage",
    "usage --all --by project --troubles",
    "usage --since 24h --by window",
    "usage 3f2a91 --by source",
  ],
  mcp: () => import("./mcp.js"),
  async run(invocation) {
    const { GROUPINGS, usage } = await import("./run.js");
    const { renderUsage } = await import("./text.js");
    const { flags, env } = invocation;
    const limit = flags.integer("limit", 1) ?? (flags.on("json") ? undefined : 20);
    const options = {
      ...scopeIn(invocation),
      by: flags.choice("by", GROUPINGS),
      limit,
      troubles: flags.on("troubles"),
    };
    return reply(await whileReading(flags, (reading) => usage(env, { ...options, ...reading })), renderUsage);
  },
};
