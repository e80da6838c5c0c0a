import { allTokens } from "../../core/tokens.js";
import { clipStart, table, wrap } from "../../terminal/layout.js";
import { describeScope, notReadLines } from "../../terminal/scope.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatCount, formatTokens, plural } from "../../util/format.js";
import type { Usage, UsageCost } from "./run.js";

/** The columns after the first, with their gaps. */
const FIGURES_WIDTH = 34;
/** Enough of a ref to name its session. */
const SHORTEST_KEY = 25;

/** A ref is cut at its end and unmarked, since the start of an id is still a selector. */
function keyOf(key: string, by: Usage["by"], style: Style): string {
  const room = Math.max(SHORTEST_KEY, style.width - FIGURES_WIDTH);
  if (by === "window") return key.replace(/T(\d\d:\d\d)\S*/, " $1 UTC");
  return by === "session" ? key.slice(0, room) : clipStart(abbreviateHome(key, style.home), room);
}

function moneyOf({ usd, priced_usd = 0, cache_unrecorded_tokens }: UsageCost): string {
  if (usd === null && priced_usd === 0) return "?";
  return `${cache_unrecorded_tokens ? "~" : ""}$${(usd ?? priced_usd).toFixed(2)}${usd === null ? "+" : ""}`;
}

function cellsOf(row: UsageCost, totals: UsageCost): string[] {
  const { tokens, usd, priced_usd, cached_share } = row;
  const [cost, all] = [usd ?? priced_usd ?? 0, totals.usd ?? totals.priced_usd ?? 0];
  const share = all > 0 ? cost / all : allTokens(tokens) / Math.max(1, allTokens(totals.tokens));
  return [
    formatTokens(allTokens(tokens)).padStart(6),
    (cached_share === null ? "?" : `${Math.round(100 * cached_share)}%`).padStart(6),
    moneyOf(row).padStart(9),
    `${Math.round(100 * share)}%`.padStart(5),
  ];
}

export function renderUsage({ by, rows, elided, totals, scope, coverage }: Usage, style: Style): string[] {
  const { sessions, sessions_without_tokens: unrecorded, unpriced_models: unpriced } = coverage;
  const showsWhole = rows.some((row) => row.whole_window);
  const wholeCell = (text: string): string[] => (showsWhole ? [text.padStart(9)] : []);
  const [head = "", ...body] = table([
    [by, "tokens", "cached", "     cost", "share", ...wholeCell("whole")],
    ...rows.map((row) => [
      keyOf(row.key, by, style),
      ...cellsOf(row, totals),
      ...wholeCell(moneyOf(row.whole_window ?? row)),
    ]),
    ["total", ...cellsOf(totals, totals)],
  ]);
  const notes = [
    elided > 0 && `The total includes ${plural(elided, "more row")}; --limit shows them.`,
    by === "tool" &&
      "Each result is charged for every later request that carried it, as measured by how the prompt grew.",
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
    ...notReadLines(coverage.unreadable, style),
    ...wrap(notes.filter(Boolean).join(" "), style.width).map(style.dim),
  ];
}
