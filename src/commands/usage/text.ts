import { allTokens, promptTokens } from "../../core/tokens.js";
import { clipStart, table, wrap } from "../../terminal/layout.js";
import { describeScope, notReadLines } from "../../terminal/scope.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatCount, formatTokens, plural } from "../../util/format.js";
import type { Amount, Usage } from "./run.js";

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

function cellsOf({ tokens, usd, priced_usd }: Amount, totals: Amount): string[] {
  const [cost, all] = [usd ?? priced_usd ?? 0, totals.usd ?? totals.priced_usd ?? 0];
  const share = all > 0 ? cost / all : allTokens(tokens) / Math.max(1, allTokens(totals.tokens));
  const cached = tokens.cache_read / Math.max(1, promptTokens(tokens));
  const money = usd === null && cost === 0 ? "?" : `$${cost.toFixed(2)}${usd === null ? "+" : ""}`;
  return [
    formatTokens(allTokens(tokens)).padStart(6),
    `${Math.round(100 * cached)}%`.padStart(6),
    money.padStart(9),
    `${Math.round(100 * share)}%`.padStart(5),
  ];
}

export function renderUsage({ by, rows, elided, totals, scope, coverage }: Usage, style: Style): string[] {
  const { sessions, sessions_without_tokens: unrecorded, unpriced_models: unpriced } = coverage;
  const [head = "", ...body] = table([
    [by, "tokens", "cached", "     cost", "share"],
    ...rows.map((row) => [keyOf(row.key, by, style), ...cellsOf(row, totals)]),
    ["total", ...cellsOf(totals, totals)],
  ]);
  const notes = [
    elided > 0 && `The total includes ${plural(elided, "more row")}; --limit shows them.`,
    by === "tool" &&
      "Each result is charged for every later request that carried it, as measured by how the prompt grew.",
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
