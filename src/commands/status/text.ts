import type { Finding } from "../../core/finding.js";
import { clipStart, displayWidth, oneLine, table, wrap } from "../../terminal/layout.js";
import { notReadLines } from "../../terminal/scope.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatDuration, formatMoney, formatTokens } from "../../util/format.js";
import type { SessionStatus, State } from "./row.js";
import type { Status } from "./run.js";

/** An id that starts with its time is like its neighbours' for longer. */
const SHORT_ID_LENGTH = { random: 8, timed: 16 };
const RANDOM_UUID = /^\w{8}-\w{4}-4/;
const WORKSPACE_WIDTH = 24;

export const STATE_WORDS: Record<State, string> = {
  waiting_for_permission: "needs permission",
  failed: "failed",
  stalled: "stalled",
  looping: "looping",
  waiting_for_user: "waiting for you",
  working: "working",
  ended: "ended",
};

function paint(state: State, text: string, style: Style): string {
  if (state === "working") return style.green(text);
  if (state === "ended") return style.dim(text);
  return state.startsWith("waiting") ? style.yellow(text) : style.red(text);
}

/** The worst finding that is worth a mention and that the state does not tell already. */
export function troubleOf({ state, findings }: SessionStatus): Finding | undefined {
  const isTold = ({ evidence }: Finding): boolean => "wait.on" in evidence.metrics;
  return findings.find((one) => !isTold(one) && (one.severity !== "low" || state === "looping"));
}

export function durationOf({ since }: SessionStatus, { checked_at }: Status): string {
  if (since === null || checked_at === null) return "-";
  return formatDuration(Math.max(1000, Date.parse(checked_at) - Date.parse(since)));
}

function spendOf({ spend }: SessionStatus): string {
  if (!spend) return "not recorded";
  if (spend.usd === null) return `${formatTokens(spend.tokens)} tokens`;
  return (spend.cache_unrecorded_tokens && spend.usd >= 0.01 ? "~" : "") + formatMoney(spend.usd);
}

export const shortWorkspace = ({ workspace }: SessionStatus, home: string): string =>
  clipStart(oneLine(abbreviateHome(workspace ?? "-", home)), WORKSPACE_WIDTH);

/** The start of an id, long enough to differ from every other id that is shown. */
function shortId(id: string, all: readonly SessionStatus[]): string {
  let length = SHORT_ID_LENGTH[RANDOM_UUID.test(id) ? "random" : "timed"];
  while (all.some((other) => other.id !== id && other.id.startsWith(id.slice(0, length))) && length < id.length)
    length++;
  return id.slice(0, length);
}

/** One line for each session. A note that does not fit goes under its line. */
export function sessionLines(rows: readonly SessionStatus[], result: Status, style: Style): string[] {
  const lines = table(
    rows.map((row) => [
      paint(row.state, STATE_WORDS[row.state] + (row.inferred ? "?" : ""), style),
      durationOf(row, result),
      shortWorkspace(row, style.home),
      `${row.runtime}:${shortId(row.id, result.sessions)}`,
      spendOf(row),
    ]),
  );
  const width = Math.max(...lines.map(displayWidth));
  return rows.flatMap((row, index) => {
    const line = lines[index] ?? "";
    const note = oneLine([row.detail, troubleOf(row)?.title].filter(Boolean).join("; "));
    if (note === "") return line;
    if (width + 2 + displayWidth(note) > style.width) return [line, ...wrap(note, style.width, "  ").map(style.dim)];
    return line + " ".repeat(width + 2 - displayWidth(line)) + style.dim(note);
  });
}

export function renderStatus(result: Status, style: Style): string[] {
  const { sessions, unreadable } = result;
  const notes = [
    ...[...new Set(sessions.flatMap(({ inferred }) => inferred ?? []))].flatMap((why) => wrap(why, style.width, "? ")),
    ...notReadLines(unreadable, style),
  ];
  return [
    ...(sessions.length > 0 ? sessionLines(sessions, result, style) : ["No session is seen to be running."]),
    ...(notes.length > 0 ? ["", ...notes.map(style.dim)] : []),
  ];
}
