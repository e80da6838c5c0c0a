import { allTokens } from "../../core/tokens.js";
import { coverageLines } from "../../terminal/coverage.js";
import { oneLine, table, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, formatCount, formatDuration, plural } from "../../util/format.js";
import type { Outline } from "../kit/event-outline.js";
import type { EvidenceResult } from "./run.js";

const IN_JSON_ONLY = new Set([
  "stream",
  "seq",
  "offset",
  "time",
  "run_id",
  "turn",
  "kind",
  "call_id",
  "final",
  "action",
]);
const SELF_EVIDENT = new Set(["tool", "outcome", "state", "event", "name", "server", "fault", "model", "error"]);

const TIMELINE_TOPICS = ["timestamps", "provider_errors", "retries", "turn_ends", "hook_failures"];

function detail(key: string, value: Outline[string], workspace: string | null): string {
  if (Array.isArray(value))
    return value.map((path) => (workspace ? path.replace(`${workspace}/`, "") : path)).join(" ");
  if (typeof value === "object" && value) return plural(allTokens(value), "token");
  if (key === "bytes") return formatBytes(Number(value));
  if (key.endsWith("_ms")) return formatDuration(Number(value));
  return value === true ? key : SELF_EVIDENT.has(key) ? String(value) : `${key}=${value}`;
}

function details(event: Outline, workspace: string | null): string {
  if (event.kind === "run_start") return event.run_id ?? "";
  const shown = Object.entries(event).filter(([key, value]) => !IN_JSON_ONLY.has(key) && value !== false);
  return shown.map(([key, value]) => detail(key, value, workspace)).join(" ");
}

export function renderEvidence(result: EvidenceResult, style: Style): string[] {
  const { events, streams, omitted, workspace } = result;
  const labels = new Map(streams.map(({ stream }, index) => [stream, index === 0 ? stream : `child ${index}`]));
  const [heading = "", ...rows] = table([
    ["UTC", "stream", "seq", "kind", "_"],
    ...events.map((event) => [
      event.time?.slice(11, 19) ?? "-",
      labels.get(event.stream) ?? "",
      String(event.seq),
      event.kind,
      "_",
    ]),
  ]).map((row) => row.slice(0, -1));
  const timeline = events.flatMap((event, index) => wrap(details(event, workspace), style.width, rows[index]));
  const left = `${formatCount(omitted.main)} of the main stream, ${formatCount(omitted.children)} of children`;
  return [
    style.bold(oneLine(result.ref)),
    ...(events.length > 0
      ? [style.dim(heading.trimEnd()), ...timeline.map((line) => line.trimEnd())]
      : ["No event matches."]),
    ...streams.slice(1).map(({ stream, ref }) => oneLine(`${labels.get(stream)}: ${ref}`)),
    ...(omitted.total > 0 ? wrap(`Earlier events left out: ${left}. Filter, or raise --limit.`, style.width) : []),
    ...notRecordedLines(result, style),
    ...coverageLines({ ...result.coverage, unreadable: [...result.coverage.unreadable, ...result.unreadable] }, style),
  ];
}

function notRecordedLines({ runtime, coverage }: EvidenceResult, style: Style): string[] {
  const topics = coverage.not_recorded.filter((topic) => TIMELINE_TOPICS.includes(topic));
  const note = `not recorded by ${runtime}: ${topics.join(", ").replaceAll("_", " ")}`;
  return topics.length > 0 ? wrap(note, style.width, "note: ").map(style.dim) : [];
}
