import { allTokens } from "../../core/tokens.js";
import { clipStart, table, wrap } from "../../terminal/layout.js";
import { describeScope, notReadLines } from "../../terminal/scope.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatCount, formatTokens, plural } from "../../util/format.js";
import { adviceOn } from "./advice.js";
import type { Row, UsageCost } from "./rows.js";
import type { Usage } from "./run.js";

/** The columns after the first, with their gaps. */
const FIGURES_WIDTH = 34;
/** Enough of a ref to name its session. */
const SHORTEST_KEY = 25;

/** A ref is cut at its end and unmarked, since the start of an id is still a selector. */
function keyOf(key: string, by: Usage["by"], style: Style, moreWidth: number): string {
  const room = Math.max(SHORTEST_KEY, style.width - FIGURES_WIDTH - moreWidth);
  if (by === "window") return key.replace(/T(\d\d:\d\d)\S*/, " $1 UTC");
  if (by === "source" && key.length > room) {
    const nameAt = key.indexOf(" ") + 1;
    return key.slice(0, nameAt) + clipStart(key.slice(nameAt), room - nameAt);
  }
  return by === "session" ? key.slice(0, room) : clipStart(abbreviateHome(key, style.home), room);
}

function moneyOf({ usd, priced_usd = 0, cache_unrecorded_tokens }: UsageCost): string {
  if (usd === null && priced_usd === 0) return "?";
  return `${cache_unrecorded_tokens ? "~" : ""}$${(usd ?? priced_usd).toFixed(2)}${usd === null ? "+" : ""}`;
}

function shareOf({ tokens, usd, priced_usd }: UsageCost, totals: UsageCost): number {
  const [cost, all] = [usd ?? priced_usd ?? 0, totals.usd ?? totals.priced_usd ?? 0];
  return all > 0 ? cost / all : allTokens(tokens) / Math.max(1, allTokens(totals.tokens));
}

function cellsOf(row: UsageCost, totals: UsageCost): string[] {
  const { tokens, cached_share } = row;
  return [
    formatTokens(allTokens(tokens)).padStart(6),
    (cached_share === null ? "?" : `${Math.round(100 * cached_share)}%`).padStart(6),
    moneyOf(row).padStart(9),
    `${Math.round(100 * shareOf(row, totals))}%`.padStart(5),
  ];
}

function windowName(minutes: number): string {
  if (minutes >= 23 * 60) return `${Math.round(minutes / (24 * 60))}d`;
  return minutes >= 59 ? `${Math.round(minutes / 60)}h` : `${minutes}m`;
}

function allowanceCell({ allowance }: Partial<Row>): string {
  if (allowance === null) return "?";
  const cells = allowance?.map((one) => `${Math.round(one.used_percent)}% of ${windowName(one.window_minutes)}`);
  return cells?.join(", ") ?? "";
}

interface Column {
  head: string;
  /** It is shown if this holds for any row. */
  has(row: Row): unknown;
  cell(row: Omit<Row, "key">, isTotal: boolean): string;
}

const MORE_COLUMNS: readonly Column[] = [
  {
    head: "    whole",
    has: (row) => row.whole_window,
    cell: (row, isTotal) => (isTotal ? "" : moneyOf(row.whole_window ?? row).padStart(9)),
  },
  { head: "allowance used", has: (row) => row.allowance, cell: allowanceCell },
  { head: " turns", has: (row) => row.turns !== undefined, cell: ({ turns = 0 }) => formatCount(turns).padStart(6) },
  {
    head: "troubles/100",
    has: (row) => row.turns !== undefined,
    cell: (row) => (row.troubles_per_100_turns?.toFixed(1) ?? "?").padStart(12),
  },
  { head: "basis    ", has: (row) => row.basis, cell: (row) => row.basis ?? "" },
];

const NOTES: Partial<Record<Usage["by"], string>> = {
  week: "A week is named by its Monday.",
  tool: "Each result is charged for every later request that carried it, as measured by how the prompt grew.",
  source:
    "Each part is charged for every request that carried it. Only the output is measured by itself. Growth is how much the prompt grew with it, an estimate comes from the length of its text, and the remainder is what the log does not itemize. In the first prompt that is mostly the system prompt, tool definitions and instruction files.",
};

/** The kinds of source, and what would make the largest ones smaller. */
function kindLines(kinds: readonly Row[], totals: UsageCost, style: Style): string[] {
  const shares = kinds.map((row) => ({ kind: row.key, percent: Math.round(100 * shareOf(row, totals)) }));
  const listed = shares.filter(({ percent }) => percent > 0).map(({ kind, percent }) => `${kind} ${percent}%`);
  if (listed.length === 0) return [];
  return [...[`By kind: ${listed.join(", ")}.`, ...adviceOn(shares)].flatMap((line) => wrap(line, style.width)), ""];
}

export function renderUsage({ by, rows, kinds = [], elided, totals, scope, coverage }: Usage, style: Style): string[] {
  const { sessions, sessions_without_tokens: unrecorded, unpriced_models: unpriced } = coverage;
  const showsWhole = rows.some((row) => row.whole_window);
  const more = MORE_COLUMNS.filter(({ has }) => rows.some(has));
  const moreWidth = more.reduce((sum, column) => sum + column.head.length + 2, 0);
  const [head = "", ...body] = table([
    [by, "tokens", "cached", "     cost", "share", ...more.map((column) => column.head)],
    ...rows.map((row) => [
      keyOf(row.key, by, style, moreWidth),
      ...cellsOf(row, totals),
      ...more.map(({ cell }) => cell(row, false)),
    ]),
    ["total", ...cellsOf(totals, totals), ...more.map(({ cell }) => cell(totals, true))],
  ]);
  const notes = [
    elided > 0 && `The total includes ${plural(elided, "more row")}; --limit shows them.`,
    NOTES[by],
    totals.turns !== undefined && "Troubles are the times that a medium or high finding happened, for 100 turns.",
    totals.turns === undefined && (by === "project" || by === "model") && "--troubles adds how often work went wrong.",
    by === "window" &&
      (rows.some((row) => row.allowance)
        ? "The allowance is the highest use that the agent recorded in the window, on any machine."
        : "These logs do not record how much of the allowance was used."),
    showsWhole && "The whole cost of a window includes the requests outside this scope.",
    totals.cache_unrecorded_tokens &&
      `The logs have no cache counts for ${formatTokens(totals.cache_unrecorded_tokens)} prompt tokens. Those are priced as uncached, so a cost with ~ may be far too high.`,
    unpriced.length > 0 &&
      `No price is known for ${unpriced.join(", ")}; give one in ${abbreviateHome(coverage.prices_file, style.home)}.`,
    unrecorded > 0 && `${formatCount(unrecorded)} of the sessions did not record tokens.`,
    `List prices, not a bill. Read ${plural(sessions, "session")}: ${describeScope(scope, sessions, style)}.`,
  ];
  return [
    ...(rows.length > 0
      ? [style.dim(head), ...body.slice(0, -1), style.bold(body.at(-1) ?? "")]
      : [style.bold("No recorded usage.")]),
    "",
    ...kindLines(kinds, totals, style),
    ...notReadLines(coverage.unreadable, style),
    ...wrap(notes.filter(Boolean).join(" "), style.width).map(style.dim),
  ];
}
