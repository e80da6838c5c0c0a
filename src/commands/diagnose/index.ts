import type { Command } from "../kit/command.js";
import { NO_CACHE_OPTION, QUOTE_OPTIONS, SCOPE_OPTIONS, SELECTORS_ARG } from "../kit/parameters.js";

export const diagnoseCommand: Command = {
  name: "diagnose",
  everyday: true,
  isDefault: true,
  summary: "Say what went wrong and what to do next (the default)",
  details:
    "Without a selector it takes the last 7 days of this workspace, or of every workspace if there are no sessions here. Over many sessions it prints a digest of one screen.",
  args: [SELECTORS_ARG],
  options: [
    ...SCOPE_OPTIONS,
    ["--details", "every finding in full, in place of the digest"],
    ["--brief", "the digest; with --json, in under 3,000 tokens"],
    ["--severity <severity>", "list every finding of this severity or higher (low, medium or high), and no others"],
    ["--category <name>", "list all findings of this category, and no others (repeatable)"],
    ...QUOTE_OPTIONS,
    [
      "--fail-on <severity>",
      "exit 3 on a finding of this severity or higher; exit 1 if a log could not be read or there is no session",
    ],
    ["--format <format>", "text, markdown for a job summary or a comment, or github for annotations"],
    ["--require-sessions", "exit 1 if there is no session to diagnose, also without --fail-on"],
    ["--allow-no-sessions", "let --fail-on pass if there is no session"],
    ["--baseline <file>", "hide the findings that this file records"],
    ["--write-baseline <file>", "record the findings in this file"],
    NO_CACHE_OPTION,
  ],
  examples: [
    "diagnose",
    "diagnose 3f2a91",
    "diagnose --all --since 24h",
    "diagnose --all --category recurring_error --details",
    "diagnose - --format markdown < run.jsonl",
    "diagnose --all --baseline known.json --fail-on medium",
  ],
  writes: ["--write-baseline"],
  mcp: () => import("./mcp.js"),
  run: async (invocation) => (await import("./answer.js")).answer(invocation),
};
