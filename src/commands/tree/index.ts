import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const treeCommand: Command = {
  name: "tree",
  summary: "Show a session's subagents, and theirs",
  args: [SELECTOR_ARG],
  options: [
    ["--depth <n>", "go this many levels down (at most 50, the default)"],
    ["--observers", "add the sessions that observe each one"],
  ],
  examples: ["tree 3f2a91", "tree 3f2a91 --depth 1 --observers"],
  views: [{ name: "tree", shows: "subagents", list: "children" }],
  async run({ args: [selector = ""], flags, env }) {
    const { tree } = await import("./run.js");
    const { renderTree } = await import("./text.js");
    const options = { selector, depth: flags.integer("depth"), observers: flags.on("observers") };
    return reply(await tree(env, options), renderTree);
  },
};
