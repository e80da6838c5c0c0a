import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const mutationsCommand: Command = {
  name: "mutations",
  summary: "Show whether a client's message arrived, and its fate",
  args: [SELECTOR_ARG],
  examples: ["mutations 3f2a91"],
  views: [{ name: "mutations", shows: "whether a client's message arrived" }],
  async run({ args: [selector = ""], env }) {
    const { mutations } = await import("./run.js");
    const { renderMutations } = await import("./text.js");
    return reply(await mutations(env, { selector }), renderMutations);
  },
};
