import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const exportCommand: Command = {
  name: "export",
  summary: "Write a session without its prompts, payloads and secrets",
  args: [SELECTOR_ARG],
  options: [
    ["--out <file>", "the file to write, or - for stdout (required)"],
    ["--format <name>", "session (the default), atif or otlp"],
    ["--include-text", "for atif and otlp: keep prompts, answers and tool calls"],
  ],
  examples: ["export 3f2a91 --out session.json", "export 3f2a91 --format otlp --out spans.json"],
  writes: true,
  async run({ args: [selector = ""], flags, env }) {
    const { exportSession, EXPORT_FORMAT_NAMES } = await import("./run.js");
    const { renderExport } = await import("./text.js");
    const options = {
      selector,
      out: flags.required("out"),
      format: flags.choice("format", EXPORT_FORMAT_NAMES),
      includeText: flags.on("includeText"),
    };
    const result = await exportSession(env, options);
    return result.path === "-" ? {} : reply(result, renderExport);
  },
};
