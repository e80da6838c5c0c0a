import { withProgress } from "../../terminal/progress.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION } from "../kit/parameters.js";

export const reportCommand: Command = {
  name: "report",
  everyday: true,
  summary: "Write an HTML page on one session or many",
  details: "The page is one file that works offline. Without a selector it takes the same sessions as diagnose.",
  args: [["[selector...]", "sessions to report on, each with its children"]],
  options: [
    ["--out <file>", "the HTML file to write, or - for stdout (required)"],
    ["--all", "every workspace; without --since, every session"],
    ["--since <time>", "only sessions active since then: 90m, 7d, 2026-03-31"],
    ["--include-text", "for one session: add excerpts of the conversation"],
    NO_CACHE_OPTION,
  ],
  examples: ["report 3f2a91 --out session.html", "report --all --since 30d --out month.html"],
  readOnly: false,
  async load() {
    const { report } = await import("./run.js");
    const { renderReport } = await import("./text.js");
    return async ({ args, flags, env }) => {
      const options = {
        selectors: args,
        out: flags.required("out"),
        all: flags.on("all"),
        since: flags.text("since"),
        includeText: flags.on("includeText"),
        cache: !flags.off("cache"),
      };
      const result = await withProgress((progress) => report(env, { ...options, progress }));
      return result.path === "-" ? {} : reply(result, renderReport);
    };
  },
};
