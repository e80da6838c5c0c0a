import { type Command, reply } from "../kit/command.js";

export const bundleCommand: Command = {
  name: "bundle",
  question: "How do I share or study it?",
  summary: "Write one archive for a bug report",
  details: "It holds a report, the install checks, the redacted session and its trace. Nothing is uploaded.",
  args: [["[subject]", "a session's selector, or an agent's name for its install alone"]],
  options: [
    ["--out <file>", "the zip file to write (default: a new one here)"],
    ["--symptom <text>", "what you saw, for the report"],
  ],
  examples: ["bundle 3f2a91 --symptom 'hangs on resume'", "bundle muse --out muse.zip"],
  readOnly: false,
  async load() {
    const { bundle } = await import("./run.js");
    const { renderBundle } = await import("./text.js");
    return async ({ args: [subject], flags, env }) =>
      reply(await bundle(env, { subject, out: flags.text("out"), symptom: flags.text("symptom") }), renderBundle);
  },
};
