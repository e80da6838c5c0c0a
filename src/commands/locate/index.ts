import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const locateCommand: Command = {
  name: "locate",
  summary: "Show where a session's files are",
  args: [SELECTOR_ARG],
  examples: ["locate 3f2a91"],
  views: [{ name: "locate", shows: "its files" }],
  async run({ args: [selector = ""], env }) {
    const { locate } = await import("./run.js");
    const { renderLocation } = await import("./text.js");
    return reply(await locate(env, { selector }), renderLocation);
  },
};
