import { UsageError } from "../../core/errors.js";
import { isTerminal } from "../../terminal/stdio.js";
import { type Command, reply } from "../kit/command.js";
import { isStdout } from "../kit/parameters.js";

export const bundleCommand: Command = {
  name: "bundle",
  summary: "Write one archive for a bug report",
  details: "It holds a report, the install checks, the redacted session and its trace. Nothing is uploaded.",
  args: [["[subject]", "a session's selector, or an agent's name for its install alone"]],
  options: [
    ["--out <file>", "the zip file to write, or - for stdout (default: a new one here)"],
    ["--symptom <text>", "what you saw, for the report"],
  ],
  examples: ["bundle 3f2a91 --symptom 'hangs on resume'", "bundle muse --out muse.zip"],
  writes: true,
  async run({ args: [subject], flags, env }) {
    const { bundle } = await import("./run.js");
    const { renderBundle } = await import("./text.js");
    if (isStdout(flags.text("out")) && isTerminal("stdout"))
      throw new UsageError("a zip file cannot be written to a terminal");
    const result = await bundle(env, { subject, out: flags.text("out"), symptom: flags.text("symptom") });
    return result.path === "-" ? {} : reply(result, renderBundle);
  },
};
