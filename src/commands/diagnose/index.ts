import { SEVERITIES } from "../../core/finding.js";
import { withProgress } from "../../terminal/progress.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION } from "../kit/parameters.js";

const NPM_START_HINT = "In this clone, type `npm start --` in place of `agent-doctor`.";

export const diagnoseCommand: Command = {
  name: "diagnose",
  everyday: true,
  isDefault: true,
  summary: "Say what went wrong and what to do next (the default)",
  details:
    "Without a selector it takes the last 7 days of this workspace, or of every workspace if there are no sessions here.",
  args: [["[selector...]", "sessions to diagnose, each with its children"]],
  options: [
    ["--all", "every workspace; without --since, every session"],
    ["--since <time>", "only sessions active since then: 90m, 7d, 2026-03-31"],
    ["--fail-on <severity>", "exit 3 on a finding of at least low, medium or high, and 1 if something was not read"],
    ["--format <format>", "text, markdown for a job summary or a comment, or github for annotations"],
    ["--require-sessions", "exit 1 if there is no session to diagnose"],
    ["--baseline <file>", "hide the findings that this file records"],
    ["--write-baseline <file>", "record the findings in this file"],
    NO_CACHE_OPTION,
  ],
  examples: [
    "diagnose",
    "diagnose 3f2a91",
    "diagnose --all --since 24h",
    "diagnose - --format markdown < run.jsonl",
    "diagnose --all --baseline known.json --fail-on medium",
  ],
  readOnly: true,
  writingOptions: ["--write-baseline"],
  mcp: () => import("./mcp.js"),
  async load() {
    const { rendererFor } = await import("./formats.js");
    const { judge } = await import("./gate.js");
    const { diagnose, diagnoseExamples } = await import("./run.js");
    const { renderDiagnosis } = await import("./text.js");
    return async ({ args, flags, env }) => {
      const formatted = rendererFor(flags);
      const failOn = flags.choice("failOn", SEVERITIES);
      const options = {
        selectors: args,
        all: flags.on("all"),
        since: flags.text("since"),
        baseline: flags.inputFile("baseline"),
        writeBaseline: flags.text("writeBaseline"),
        cache: !flags.off("cache"),
        withoutSessions: !flags.on("json"),
      };
      const result = await withProgress((progress) => diagnose(env, { ...options, progress }));
      const isBlank = result.totals.sessions + result.findings.length + result.unreadable.length === 0;
      // Only a bare call gets examples: a script must never take them for its own sessions.
      const isBare =
        !flags.on("json") &&
        !formatted &&
        !env.stateDir &&
        !env.runtime &&
        !options.all &&
        !flags.on("requireSessions") &&
        !(failOn ?? options.since ?? options.baseline ?? options.writeBaseline);
      const render: typeof renderDiagnosis = (diagnosis, style) => {
        const needsHint = env.vars.npm_lifecycle_event === "start" && diagnosis.findings.length > 0;
        return [...renderDiagnosis(diagnosis, style), ...(needsHint ? [style.dim(NPM_START_HINT)] : [])];
      };
      if (isBlank && isBare) return reply(await diagnoseExamples(env, result), render);
      const { exitCode, warning } = judge(result, { failOn, requireSessions: flags.on("requireSessions") });
      return { ...reply(result, formatted ?? render, exitCode), warning };
    };
  },
};
