import { type Command, reply } from "../kit/command.js";

export const pluginsCommand: Command = {
  name: "plugins",
  summary: "Check a plugin store: its registry, plugins and marketplaces",
  options: [["--store-root <dir>", "the store to check (default: that of serf/evener)"]],
  withoutExamples: true,
  examples: ["plugins", "plugins --store-root ~/.claude/plugins"],
  async run({ flags, env }) {
    const { plugins } = await import("./run.js");
    const { renderPlugins } = await import("./text.js");
    return reply(await plugins(env, { storeRoot: flags.text("storeRoot") }), renderPlugins);
  },
};
