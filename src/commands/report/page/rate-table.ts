import { formatCount, plural } from "../../../util/format.js";
import { type Child, el, meter, table, tableRow } from "./dom.js";
import { fillSome } from "./lists.js";
import { type Comparison, compareWeeks, type Group, hasEnoughTurns, perHundred } from "./rates.js";

const ROWS_SHOWN = 6;

interface Options {
  nameOf(group: Group): Child;
  /** How many remedies were applied in it. */
  remediesIn?(group: Group): number;
  /** Adds how each row's latest weeks compare with those before. */
  withChange?: boolean;
}

const changeBadge = ({ verdict }: Comparison): HTMLElement =>
  el("span", `badge ${{ better: "worked", worse: "error", "no clear change": "" }[verdict]}`, verdict);

/** A rate for each group, with the counts that it comes from. */
export function rateTable(
  unit: string,
  groups: readonly Group[],
  { nameOf, remediesIn, withChange }: Options,
): HTMLElement {
  const columns = [unit, "Per 100 turns", ">Troubles", ">Turns", ...(withChange ? [">Sessions", "Lately"] : [])];
  const highest = groups.filter(hasEnoughTurns).reduce((most, one) => Math.max(most, one.troubles / one.turns), 0);
  const draw = (group: Group): HTMLElement => {
    const { troubles, turns, cells } = group;
    const remedies = remediesIn?.(group) ?? 0;
    const comparison = withChange && compareWeeks(cells);
    const rate = hasEnoughTurns(group)
      ? el("span", "rate", meter(troubles / turns / (highest || 1), "error"), el("strong", {}, perHundred(group)))
      : el("span", "rate muted", el("small", {}, "few turns"), perHundred(group));
    const applied = remedies > 0 && el("span", "badge worked", `${plural(remedies, "remedy", "remedies")} applied`);
    const more = [
      formatCount(new Set(cells.map(({ line }) => line.ref)).size),
      comparison ? changeBadge(comparison) : el("span", "muted none", "too little to compare"),
    ];
    return tableRow(columns, [
      el("span", "named", nameOf(group), applied),
      rate,
      formatCount(troubles),
      formatCount(turns),
      ...(withChange ? more : []),
    ]);
  };
  const body = el("tbody");
  const name = unit.toLowerCase();
  const more = fillSome(body, groups, draw, {
    name,
    shown: ROWS_SHOWN,
    label: (rest) => `Show ${plural(rest, `more ${name}`)}`,
  });
  return el("div", { class: "rates", id: `by-${name}` }, table(columns, body, more));
}
