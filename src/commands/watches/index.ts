import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const watchesCommand: Command = {
  name: "watches",
  summary: "Show what a session's watches delivered and dropped",
  args: [SELECTOR_ARG],
  options: [
    ["--watch <id>", "only this watch"],
    ["--self-loops", "only watches that fed on themselves until they were cut off"],
  ],
  examples: ["watches 3f2a91", "watches 3f2a91 --self-loops"],
  views: [{ name: "watches", shows: "what watches delivered and dropped", list: "watches" }],
  async run({ args: [selector = ""], flags, env }) {
    const { watches } = await import("./run.js");
    const { renderWatches } = await import("./text.js");
    const options = { selector, watch: flags.text("watch"), selfLoops: flags.on("selfLoops") };
    return reply(await watches(env, options), renderWatches);
  },
};
