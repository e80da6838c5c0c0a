import { SEVERITIES } from "../../core/finding.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION, QUOTE_OPTIONS, SCOPE_OPTIONS, SELECTORS_ARG, scopeIn } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";

const NPM_START_HINT = "In this clone, type `npm start --` in place of `agent-doctor`.";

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
    ["--severity <severity>", "list all findings of at least low, medium or high, and no others"],
    ["--category <name>", "list all findings of this category, and no others (repeatable)"],
    ...QUOTE_OPTIONS,
    [
      "--fail-on <severity>",
      "exit 3 on a finding of at least low, medium or high, and 1 if something was not read or there is no session",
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
  readOnly: true,
  writingOptions: ["--write-baseline"],
  mcp: () => import("./mcp.js"),
  async run(invocation) {
    const { rendererFor } = await import("./formats.js");
    const { judge } = await import("./gate.js");
    const { diagnose, diagnoseExamples } = await import("./run.js");
    const { renderDiagnosis } = await import("./text.js");
    const { briefOf } = await import("./brief.js");
    const { viewIn } = await import("./view.js");
    const { flags, env } = invocation;
    const formatted = rendererFor(flags);
    const failOn = flags.choice("failOn", SEVERITIES);
    const view = viewIn(invocation);
    const options = {
      ...scopeIn(invocation),
      ...view,
      baseline: flags.inputFile("baseline"),
      writeBaseline: flags.text("writeBaseline"),
    };
    const result = await whileReading(flags, (reading) => diagnose(env, { ...options, ...reading }));
    const isBlank = result.totals.sessions + result.findings.length + result.unreadable.length === 0;
    // Only a bare call gets examples: a script must never take them for its own sessions.
    const isBare =
      !flags.on("json") &&
      !formatted &&
      !env.stateDir &&
      !env.runtime &&
      !options.all &&
      !flags.on("requireSessions") &&
      !(failOn ?? options.since ?? options.workspace ?? options.baseline ?? options.writeBaseline);
    const hint = env.vars.npm_lifecycle_event === "start" ? NPM_START_HINT : undefined;
    const render: typeof renderDiagnosis = (diagnosis, style) => renderDiagnosis(diagnosis, style, hint);
    if (isBlank && isBare) return reply(await diagnoseExamples(env, result, view), render);
    const verdict = judge(result, {
      failOn,
      requireSessions: flags.on("requireSessions"),
      allowNoSessions: flags.on("allowNoSessions"),
    });
    if (flags.on("json") && flags.on("brief"))
      return { result: briefOf(result), warnings: result.warnings, ...verdict };
    return { ...reply(result, formatted ?? render), ...verdict };
  },
};
