import type { Command } from "../kit/command.js";
import { NO_CACHE_OPTION, QUOTE_OPTIONS, SELECTORS_ARG } from "../kit/parameters.js";
import { ASK_LIMITS } from "./opinion/options.js";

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
    ["--ask [agent]", "have a model judge too: through the session's agent, another, or a command of yours"],
    ["--yes", "with --ask: send without asking first"],
    ["--model <name>", "with --ask: the model that the agent uses"],
    ["--timeout <seconds>", `with --ask: the time for each request (default ${ASK_LIMITS.seconds})`],
    ["--max-sessions <n>", `with --ask: send nothing if there are more sessions (default ${ASK_LIMITS.sessions})`],
    ["--max-tokens <n>", `with --ask: send nothing if it takes more tokens (default ${ASK_LIMITS.tokens})`],
    ["--packet", "print the session as a task for a model"],
    ["--answer <file>", "check a model's answer to the packet, and add what holds up (- is standard input)"],
    ["--part <n>", "with --packet or --answer: only this part of a long session"],
    ...QUOTE_OPTIONS,
    NO_CACHE_OPTION,
  ],
  examples: [
    "review 3f2a91",
    "review --since-commit main",
    "review 3f2a91 --ask",
    "review 3f2a91 --format markdown --fail-on medium",
  ],
  writes: ["--ask", "--answer"],
  mcp: () => import("./mcp.js"),
  run: async (invocation) => (await import("./answer.js")).answer(invocation),
};
