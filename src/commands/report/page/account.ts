import type { Cost } from "../../../core/cost.js";
import { formatCount, formatDuration, plural } from "../../../util/format.js";
import { type Lane, LONG_PAUSE_MS, type SessionDetail, type TimeSpent, type TokensSpent } from "../data.js";
import { button, type Child, el, fill, meter, section } from "./dom.js";
import { isOpen, setOpen } from "./lists.js";
import { costText, sumMoney } from "./money.js";
import { firstWords, percent, sum } from "./parts.js";
import type { Timeline } from "./timeline.js";

/** Where a session's time and tokens went. The rows of each table add up to its total. */

const SHARES_SHOWN = 8;
const TIME_PARTS: readonly [part: keyof TimeSpent, name: string, tone: string][] = [
  ["model", "Model", "compaction"],
  ["tools", "Tools", "call"],
  ["user", "Waiting for the user", "ask"],
  ["idle", "Idle", "answer"],
];

type Share = Cost & { name: Child };

function row(name: Child, share: Child, ...figures: string[]): HTMLElement {
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, name),
    el("td", {}, share),
    ...figures.map((text) => el("td", "figure", text)),
  );
}

const rate = (share: number, tone: string): HTMLElement => el("span", "rate", meter(share, tone), percent(share));

function card(title: string, ...content: Child[]): HTMLElement {
  return el("div", { class: "card account", role: "group", "aria-label": title }, el("h3", {}, title), ...content);
}

function hoursMinutesSeconds(seconds: number): string {
  const padded = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, "0"));
  return [Math.floor(seconds / 3600), ...padded].join(":");
}

function timeCard(time: TimeSpent): HTMLElement {
  const total = sum(Object.values(time));
  let before = 0;
  // Rounding the running sum, and not each part, keeps the total.
  const rows = TIME_PARTS.map(([part, name, tone]) => {
    const seconds = Math.round((before + time[part]) / 1000) - Math.round(before / 1000);
    before += time[part];
    return row(name, rate(time[part] / (total || 1), tone), hoursMinutesSeconds(seconds));
  });
  const foot = el("tfoot", {}, row("Total", null, hoursMinutesSeconds(Math.round(total / 1000))));
  const note = `Of the main agent, for which a subagent is a tool. A break of over ${formatDuration(LONG_PAUSE_MS)} is idle.`;
  return card("Time", el("table", {}, el("tbody", {}, ...rows), foot), el("p", "muted", note));
}

function together(name: string, shares: readonly Share[]): Share {
  return {
    name,
    tokens: sum(shares.map(({ tokens }) => tokens)),
    ...sumMoney(shares),
  };
}

function tokenCard(unit: string, shares: readonly Share[], note: string): HTMLElement {
  const total = together("Total", shares);
  const draw = (share: Share): HTMLElement =>
    row(
      share.name,
      share !== total && rate(share.tokens / (total.tokens || 1), "call"),
      formatCount(share.tokens),
      costText(share),
    );
  const largest = shares.toSorted((a, b) => b.tokens - a.tokens);
  const rest = largest.splice(SHARES_SHOWN);
  const showAll = (): void => {
    setOpen(unit);
    fill(body, shares.map(draw));
  };
  const others = { ...together("", rest), name: button(plural(rest.length, `other ${unit}`), showAll, "link") };
  const body = el("tbody", {}, ...largest.map(draw), rest.length > 0 && draw(others));
  if (isOpen(unit)) showAll();
  return card(`Tokens by ${unit}`, el("table", {}, body, el("tfoot", {}, draw(total))), el("p", "muted", note));
}

function tokenCards({ byTurn, byTool }: TokensSpent, main: Lane | undefined, timeline: Timeline): HTMLElement[] {
  const turns = byTurn.map(({ mark, ...amount }, index): Share => {
    const title = `Turn ${formatCount(index + 1)}`;
    if (mark === null) return { ...amount, name: title };
    const text = main?.marks[mark]?.[5];
    const link = button(title, () => timeline.revealMark([0, mark]), "link");
    return { ...amount, name: el("span", "turn", link, text && el("span", "muted", ` ${firstWords(text, 60)}`)) };
  });
  const tools = byTool.map(({ tool, ...amount }): Share => ({ ...amount, name: tool }));
  return [
    tokenCard("turn", turns, "A subagent's tokens count for the turn that started it."),
    tokenCard("tool", tools, "A result is charged for each later request that carried it. The split is an estimate."),
  ];
}

export function accountSection({ time, tokens, lanes }: SessionDetail, timeline: Timeline): HTMLElement {
  return section(
    "Time and tokens",
    time ? timeCard(time) : el("p", "muted", "This log records no times."),
    tokens
      ? el("div", "pair", ...tokenCards(tokens, lanes[0], timeline))
      : el("p", "muted", "This log records no tokens."),
  );
}
