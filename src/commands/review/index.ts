import type { Command } from "../kit/command.js";
import { NO_CACHE_OPTION, QUOTE_OPTIONS, SELECTORS_ARG } from "../kit/parameters.js";

export const reviewCommand: Command = {
  name: "review",
  everyday: true,
  summary: "Say whether an agent's work can be trusted, and what to look at",
  details:
    "Without a selector it takes the session that runs this command, or else lists this workspace's latest sessions and asks.",
  args: [SELECTORS_ARG],
  options: [
    ["--since-commit <rev>", "this repository's sessions that were active since that commit"],
    ["--format <format>", "text, or markdown for a pull request"],
    ["--fail-on <severity>", "exit 3 on a harm of at least low, medium or high, and 1 if something was not read"],
    ["--allow-no-sessions", "let --fail-on pass if there is no session since that commit"],
    ["--packet", "print the session as a task for a model"],
    ["--answer <file>", "check a model's answer to the packet, and add what holds up (- is standard input)"],
    ["--part <n>", "with --packet or --answer: only this part of a long session"],
    ...QUOTE_OPTIONS,
    NO_CACHE_OPTION,
  ],
  examples: ["review 3f2a91", "review --since-commit main", "review 3f2a91 --format markdown --fail-on medium"],
  mcp: () => import("./mcp.js"),
  run: async (invocation) => (await import("./answer.js")).answer(invocation),
};
