import { own } from "../../core/json.js";
import { linesOf, type StoryStep } from "../../story/step.js";
import { coverageLines } from "../../terminal/coverage.js";
import { countsText, notRecorded } from "../../terminal/fields.js";
import { oneLine, table, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import { blockQuote, codeSpan, plainText } from "../../util/markdown.js";
import type { CallPreview, Entry, ResultPreview } from "./entries.js";
import type { Story, ToolCount, Transcript, TranscriptHealth } from "./run.js";

const kindOf = (entry: Entry): string => oneLine(entry.kind + (entry.steering_kind ? ` (${entry.steering_kind})` : ""));
/** Quoted, so that no line of a log looks like one of our headings. */
const quoted = (text: string | undefined): string[] => (text ? [...blockQuote(text), ""] : []);
const asCode = (text: string | undefined): string => codeSpan(oneLine(text ?? ""));
const callName = (call: CallPreview): string => oneLine(call.name) + (call.nested ? " (in a cell)" : "");

function outcomeNote({ outcome, exit_code, truncated, nested }: ResultPreview): string {
  const word = outcome !== "ok" && outcome;
  const notes = [word, exit_code && `exit ${exit_code}`, truncated && "truncated", nested && "in a cell"].filter(
    Boolean,
  );
  return notes.length > 0 ? `(${notes.join(", ")})` : "";
}

function markdownLines(entry: Entry, style: Style): string[] {
  const calls = (entry.tool_calls ?? []).map((call) => {
    const label = call.is_result ? `⇒ ${plainText(callName(call))} (result)` : `→ ${plainText(callName(call))}`;
    return `${style.cyan(label)} ${asCode(call.arguments ?? call.arg_preview)}`;
  });
  const results = (entry.tool_results ?? []).map((result) => {
    const label = `← ${plainText(result.name)} ${outcomeNote(result)}`.trimEnd();
    return `${result.outcome === "ok" ? label : style.yellow(label)} ${asCode(result.content_preview)}`;
  });
  const events = (entry.events ?? [])
    .flatMap(({ description }) => wrap(plainText(description), style.width, "· "))
    .map(style.dim);
  const heading = style.bold(`### [${entry.index}] ${plainText(kindOf(entry))}`);
  const lines = [heading, ...quoted(entry.text), ...calls, ...quoted(entry.answer), ...results, ...events];
  return lines.at(-1) === "" ? lines : [...lines, ""];
}

function outlineLine(entry: Entry): string {
  const parts = [
    `[${entry.index}] ${kindOf(entry)}`,
    entry.tool_calls && `tools: ${entry.tool_calls.map(callName).join(", ")}`,
    entry.tool_results && `results: ${entry.tool_results.map((it) => oneLine(it.name) + outcomeNote(it)).join(", ")}`,
    entry.text && JSON.stringify(oneLine(entry.text)),
    ...(entry.events ?? []).map(({ description }) => `· ${oneLine(description)}`),
  ];
  return parts.filter(Boolean).join("  ");
}

export function renderTranscript(result: Transcript, format: "outline" | "markdown", style: Style): string[] {
  const entries = result.turns.flatMap((entry) =>
    format === "outline" ? outlineLine(entry) : markdownLines(entry, style),
  );
  const counts = `turns_total=${result.turns_total} turns_rendered=${result.turns_rendered} elided=${result.elided}`;
  const about = `session ${result.session_id}${result.result_tool ? `, result_tool=${result.result_tool}` : ""}`;
  return [
    ...entries,
    ...wrap(`${counts} (${about})`, style.width, "— ").map(style.dim),
    ...coverageLines(result.coverage, style),
  ];
}

function stepLines(step: StoryStep, style: Style): string[] {
  const lines = linesOf(step);
  if (step.kind === "prompt") return ["", ...lines.map(style.bold)];
  const isAside = step.kind === "pause" || step.kind === "remark";
  return lines.map((line) => (isAside ? style.dim(line) : line.startsWith("  ✗") ? style.yellow(line) : line));
}

export function renderStory(story: Story, style: Style): string[] {
  const next = story.next_range ? ` Next page: --range ${story.next_range}` : "";
  return [
    style.bold(`session ${oneLine(story.session_id)}`),
    ...story.steps.flatMap((step) => stepLines(step, style)),
    "",
    style.dim(`— Numbers are entries, of ${story.entries_total}. Times are UTC.${next}`),
    ...coverageLines(story.coverage, style),
  ];
}

export function renderToolCount(count: ToolCount, style: Style): string[] {
  const { nested_calls: nested, mentions_assistant_text: mentions } = count;
  const parts = [
    `${count.tool}: ${plural(count.calls, "call")}`,
    nested > 0 && `(and ${nested} from code cells)`,
    mentions > 0 && `(${plural(mentions, "mention")} in assistant text, not calls)`,
  ];
  return [...wrap(parts.filter(Boolean).join(" "), style.width), ...coverageLines(count.coverage, style)];
}

export function renderTranscriptHealth(health: TranscriptHealth, style: Style): string[] {
  const unknown = notRecorded(health.runtime);
  const { tool, length, all_errors, first_entry, last_entry } = health.longest_identical_run;
  const tools = [...new Set([...Object.keys(health.tool_calls), ...Object.keys(health.tool_errors)])].sort();
  const rows = tools.map((name) => [
    `  ${name}`,
    `calls=${own(health.tool_calls, name) ?? 0}`,
    `errors=${countsText(own(health.tool_errors, name) ?? {})}`,
  ]);
  const place = length > 1 ? ` entries=${first_entry}-${last_entry}` : "";
  const reasons = health.jobs.by_terminal_reason;
  const figures = {
    longest_identical_run: `tool=${tool || "-"} length=${length} all_errors=${all_errors}${place}`,
    truncation_warnings: health.truncation_warnings,
    steering: health.steering && countsText(health.steering),
    "jobs by_terminal_reason": reasons && countsText(reasons),
    "jobs zero_output_terminal": health.jobs.zero_output_terminal,
    stale_notifications: health.stale_notifications,
    "user_corrections (proxy)": health.user_corrections,
    assistant_fabrications: health.assistant_fabrications,
  };
  return [
    style.bold(`session ${oneLine(health.session_id)}`),
    rows.length > 0 ? "tool_calls:" : "tool_calls: (none)",
    ...table(rows),
    ...Object.entries(figures).flatMap(([name, figure]) => wrap(String(figure ?? unknown), style.width, `${name}: `)),
    ...coverageLines(health.coverage, style),
  ];
}
