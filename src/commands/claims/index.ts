import { type Command, reply } from "../kit/command.js";
import { QUOTE_OPTIONS, SELECTOR_ARG, wantsQuotes } from "../kit/parameters.js";

export const claimsCommand: Command = {
  name: "claims",
  summary: "Compare what the assistant said with what happened",
  args: [SELECTOR_ARG],
  options: QUOTE_OPTIONS,
  examples: ["claims 3f2a91", "claims codex:019e7d96 --json"],
  views: [{ name: "claims", shows: "what the assistant said it did, against the record", list: "claims" }],
  async run(invocation) {
    const {
      args: [selector = ""],
      env,
    } = invocation;
    const { claims } = await import("./run.js");
    const { renderClaims } = await import("./text.js");
    return reply(await claims(env, { selector, quotes: wantsQuotes(invocation) }), renderClaims);
  },
};
