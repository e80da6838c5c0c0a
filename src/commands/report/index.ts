import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION, SCOPE_OPTIONS, SELECTORS_ARG, scopeIn } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";

export const reportCommand: Command = {
  name: "report",
  everyday: true,
  summary: "Write an HTML page on one session or many",
  details: "The page is one file that works offline. Without a selector it takes the same sessions as diagnose.",
  args: [SELECTORS_ARG],
  options: [
    ["--out <file>", "the HTML file to write, or - for stdout (required)"],
    ...SCOPE_OPTIONS,
    ["--include-text", "add excerpts of the conversation"],
    NO_CACHE_OPTION,
  ],
  examples: ["report 3f2a91 --out session.html", "report --all --since 30d --out month.html"],
  writes: true,
  async run(invocation) {
    const { report } = await import("./run.js");
    const { renderReport } = await import("./text.js");
    const { flags, env } = invocation;
    const options = {
      ...scopeIn(invocation),
      out: flags.required("out"),
      includeText: flags.on("includeText"),
    };
    const result = await whileReading(flags, (reading) => report(env, { ...options, ...reading }));
    return result.path === "-" ? { warnings: result.warnings } : reply(result, renderReport);
  },
};
