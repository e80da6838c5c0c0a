import type { DiagnosedSession } from "../../core/facts.js";
import type { LedgerRow } from "../../core/ledger.js";
import { withDescendants } from "../../sessions/relatives.js";
import { inOneCount } from "../../spend/billed.js";
import { sumOfRows, usageByCarried } from "../../spend/sums.js";
import { LONG_PAUSE_MS, type TimeSpent, type TokensSpent } from "./data.js";
import type { Context } from "./line.js";
import type { Moment } from "./moments.js";
import type { Timeline, TurnTimes } from "./timeline.js";

/** Where a session's time and tokens went. Each millisecond and each token is in exactly one part. */

/** Where several overlap, the first has the time. */
const PRECEDENCE = ["user", "tools", "idle", "model"] as const;

type Period = [part: keyof TimeSpent, from: number, to: number];

function periodsOf({ moments, turns }: Timeline): Period[] {
  const periods = turns.flatMap(({ start, end }, index): Period[] => {
    const next = turns[index + 1];
    const isAnswered = next?.first?.kind === "prompt" && next.start - end <= LONG_PAUSE_MS;
    return [["model", start, end], ...(isAnswered ? [["user", end, next.start] satisfies Period] : [])];
  });
  for (const { kind, start, end } of moments) {
    if (kind === "ask") periods.push(["user", start, end]);
    else if (kind !== "silence") periods.push(["tools", start, end]);
    else if (end - start > LONG_PAUSE_MS) periods.push(["idle", start, end]);
  }
  return periods.filter(([, from, to]) => to > from);
}

export function timeSpent(timeline: Timeline, start: number, end: number): TimeSpent {
  const edges = periodsOf(timeline).flatMap(([part, from, to]) => [
    { part, time: from, change: 1 },
    { part, time: to, change: -1 },
  ]);
  const open: TimeSpent = { model: 0, tools: 0, user: 0, idle: 0 };
  const spent = { ...open };
  let now = start;
  for (const { part, time, change } of edges.sort((a, b) => a.time - b.time)) {
    const next = Math.min(end, Math.max(now, time));
    spent[PRECEDENCE.find((each) => open[each] > 0) ?? "idle"] += next - now;
    now = next;
    open[part] += change;
  }
  spent.idle += end - now;
  return spent;
}

/** Each item with the index of its turn. Positions and `starts` are on one scale; what comes before any turn is in the first. */
function withTurns<Item>(
  items: readonly Item[],
  positionOf: (item: Item) => number,
  starts: readonly number[],
): [Item, number][] {
  let turn = 0;
  return items
    .toSorted((a, b) => positionOf(a) - positionOf(b))
    .map((item) => {
      while ((starts[turn + 1] ?? Infinity) < positionOf(item)) turn++;
      return [item, turn];
    });
}

function rowsByTurn(root: DiagnosedSession, turns: readonly TurnTimes[], { billed }: Context): LedgerRow[][] {
  const rows = Array.from({ length: Math.max(1, turns.length) }, (): LedgerRow[] => []);
  const own = withTurns(
    billed.get(root) ?? [],
    ({ response }) => response,
    turns.map(({ afterResponse }) => afterResponse),
  );
  for (const [row, turn] of own) rows[turn]?.push(row);
  const children = withTurns(
    root.children,
    ({ facts }) => facts.profile.startedAt ?? 0,
    turns.map(({ start }) => start),
  );
  for (const [child, turn] of children)
    for (const member of withDescendants(child)) for (const row of billed.get(member) ?? []) rows[turn]?.push(row);
  return rows;
}

export function tokensSpent(
  root: DiagnosedSession,
  { turns }: Timeline,
  markOf: (moment: Moment) => number,
  context: Context,
): TokensSpent | null {
  const { billed, ratesOf } = context;
  const family = withDescendants(root).filter((member) => billed.has(member));
  if (family.length === 0) return null;
  const byTurn = rowsByTurn(root, turns, context).map((rows, index) => {
    const first = turns[index]?.first;
    return { ...inOneCount(sumOfRows(rows, ratesOf)), mark: first ? markOf(first) : null };
  });
  const sums = usageByCarried("tool", family, billed, ratesOf);
  const byTool = [...sums].map(([tool, sum]) => ({ tool, ...inOneCount(sum) }));
  return { byTurn, byTool: byTool.sort((a, b) => b.tokens - a.tokens) };
}
