import { UsageError } from "../../core/errors.js";
import { SEVERITIES } from "../../core/finding.js";
import type { Invocation, Reply } from "../kit/command.js";
import { reply } from "../kit/command.js";
import { exitFor } from "../kit/exit-status.js";
import { scopeIn, wantsQuotes } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";
import { briefOf } from "./brief.js";
import { MOST_IN_FULL } from "./digest-text.js";
import { allUnreadable } from "./footer.js";
import { renderAnnotations } from "./github.js";
import { renderMarkdown } from "./markdown.js";
import type { DiagnoseOptions } from "./run.js";
import { diagnose, diagnoseExamples } from "./run.js";
import { renderDiagnosis } from "./text.js";

const NPM_START_HINT = "In this clone, type `npm start --` in place of `agent-doctor`.";
const RENDERERS = { text: undefined, markdown: renderMarkdown, github: renderAnnotations };

/** How much the flags ask to see. */
function viewIn(invocation: Invocation, isText: boolean): DiagnoseOptions {
  const { args, flags } = invocation;

  if (flags.on("brief") && flags.on("details")) throw new UsageError("give --brief or --details, but not both");
  if (flags.on("brief") && !isText && !flags.on("json")) throw new UsageError("--brief is for text and --json only");
  const digest = flags.on("brief") || (isText && args.length !== 1 && !flags.on("details"));
  return {
    digest,
    quoted: !wantsQuotes(invocation, isText) ? 0 : digest ? MOST_IN_FULL : Infinity,
    withoutSessions: !flags.on("json") || digest,
    severity: flags.choice("severity", SEVERITIES),
    categories: flags.items("category"),
  };
}

/** Turns the flags into a diagnosis, its form and an exit status. */
export async function answer(invocation: Invocation): Promise<Reply> {
  const { flags, env } = invocation;
  const format = flags.choice("format", ["text", "markdown", "github"]);
  if (format && flags.on("json")) throw new UsageError("give --format or --json, but not both");
  const formatted = format && RENDERERS[format];
  const failOn = flags.choice("failOn", SEVERITIES);
  const isText = !flags.on("json") && !formatted;
  const view = viewIn(invocation, isText);
  const options = {
    ...scopeIn(invocation),
    ...view,
    baseline: flags.inputFile("baseline"),
    writeBaseline: flags.text("writeBaseline"),
  };
  const result = await whileReading(flags, (reading) => diagnose(env, { ...options, ...reading }));
  const isBlank = result.totals.sessions + result.findings.length + result.unreadable.length === 0;
  // Only a bare call gets examples: a script must never take them for its own sessions.
  const asked = [env.stateDir, env.runtime, options.all, flags.on("requireSessions"), failOn];
  const isBare =
    isText && ![...asked, options.since, options.workspace, options.baseline, options.writeBaseline].some(Boolean);
  const hint = env.vars.npm_lifecycle_event === "start" ? NPM_START_HINT : undefined;
  const foundNoLogs = isBlank && isBare;
  const render: typeof renderDiagnosis = (diagnosis, style) => renderDiagnosis(diagnosis, style, { hint, foundNoLogs });
  if (foundNoLogs) return reply(await diagnoseExamples(env, result, view), render);
  const checked = { findings: result.findings, sessions: result.totals.sessions, unreadable: allUnreadable(result) };
  const exit = exitFor(checked, failOn, flags);
  if (flags.on("json") && flags.on("brief")) return { result: briefOf(result), warnings: result.warnings, ...exit };
  return { ...reply(result, formatted ?? render), ...exit };
}
