import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const resumableCommand: Command = {
  name: "resumable",
  everyday: true,
  summary: "Say whether a resume will work, and rescue one that will not",
  args: [SELECTOR_ARG],
  options: [
    ["--rescue", "write a repaired copy under a new id"],
    ["--workspace <dir>", "with --rescue, the folder that the project moved to"],
  ],
  examples: ["resumable 3f2a91", "resumable 3f2a91 --rescue"],
  writes: ["--rescue"],
  views: [{ name: "resumable", shows: "what would stop a resume", list: "problems" }],
  async run({ args: [selector = ""], flags, env }) {
    const { resumable } = await import("./run.js");
    const { renderResumable } = await import("./text.js");
    const options = { selector, rescue: flags.on("rescue"), workspace: flags.text("workspace") };
    return reply(await resumable(env, options), renderResumable);
  },
};
