import { byCost } from "../core/cost.js";
import { bySeverity, type Cause, type Finding, needsAction } from "../core/finding.js";
import { getOrAdd } from "../util/collections.js";
import { DAY_MS } from "../util/format.js";
import { categoryNamed } from "./categories.js";

/** What the owner must undo comes first, and then what they can still prevent. */

/** Further causes of one category wait for the other categories, so that one kind cannot fill the screen. */
const FIRST_OF_A_KIND = 3;

type Rankable = Pick<Finding, "severity" | "category">;

const mustBeUndone = ({ severity, category }: Rankable): boolean =>
  severity !== "low" && categoryNamed(category).isHarm === true;

const firstIf = <Item>(test: (item: Item) => boolean, a: Item, b: Item): number => Number(test(b)) - Number(test(a));

/** Negative if `a` is the more urgent: harm, and then by severity. */
export const byUrgency = (a: Rankable, b: Rankable): number => firstIf(mustBeUndone, a, b) || bySeverity(a, b);

/** A high cause that has long since passed is ranked among the medium ones. */
function asItStands(cause: Cause, now: number): Rankable {
  const { category, severity, last_seen } = cause;
  const isOver = categoryNamed(category).passes && Date.parse(last_seen ?? "") < now - DAY_MS;
  return isOver && severity === "high" ? { category, severity: "medium" } : cause;
}

export function ranked(causes: readonly Cause[], now: number): Cause[] {
  const sorted = causes.toSorted(
    (a, b) =>
      firstIf(({ remedied }) => !remedied, a, b) ||
      byUrgency(asItStands(a, now), asItStands(b, now)) ||
      firstIf(({ trend }) => trend !== "gone", a, b) ||
      byCost(a.waste, b.waste) ||
      b.sessions - a.sessions ||
      b.times - a.times,
  );
  const ofCategory = new Map<string, Cause[]>();
  const leading = new Set(
    sorted.filter((cause) => getOrAdd(ofCategory, cause.category, () => []).push(cause) <= FIRST_OF_A_KIND),
  );
  return sorted.sort(
    (a, b) => firstIf(needsAction, a, b) || (needsAction(a) ? firstIf((one) => leading.has(one), a, b) : 0),
  );
}
