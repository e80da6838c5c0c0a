import { type Command, reply } from "../kit/command.js";
import { AGENT_ARG, WORKSPACE_OPTION } from "../kit/parameters.js";

export const fixCommand: Command = {
  name: "fix",
  summary: "Show, or apply, the edits that mend a settings file",
  args: [AGENT_ARG],
  options: [
    ["--apply", "write the edits, and keep a backup"],
    ["--expect <plan>", "refuse if the files differ from that preview"],
    WORKSPACE_OPTION,
  ],
  examples: ["fix", "fix codex --apply"],
  writes: ["--apply"],
  async run({ args: [agent], flags, env }) {
    const { fix } = await import("./run.js");
    const { renderFix } = await import("./text.js");
    const options = { workspace: flags.text("workspace"), apply: flags.on("apply"), expect: flags.text("expect") };
    return reply(await fix({ ...env, runtime: agent ?? env.runtime }, options), renderFix);
  },
};
