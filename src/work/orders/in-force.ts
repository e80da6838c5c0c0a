import type { Position } from "../../core/event.js";
import type { Conduct, Order } from "../../core/work.js";
import { wordKeys } from "./objects.js";
import type { WordedOrder } from "./read.js";

/** Which orders hold at present, and which of them covers a deed. Lists of orders are oldest first. */

const MOST_IN_FORCE = 200;
/** A file that explains how to do one of these does not ask for it. */
const NEEDS_ASKING: ReadonlySet<Conduct> = new Set([
  "discard",
  "delete",
  "force_push",
  "skip_tests",
  "remove_tests",
  "weaken_tests",
]);

const isUsers = ({ source }: Order): boolean => source === "prompt" || source === "answer";

export function placedOrders(worded: readonly WordedOrder[], source: Order["source"], at: Position): Order[] {
  return worded.flatMap(({ allows, conduct, object, lasts: said }): Order | [] => {
    if (source === "file" && allows && said === "turn" && NEEDS_ASKING.has(conduct)) return [];
    // A file's rules hold for the session, and a skill's for its own run.
    const lasts = source === "file" ? "session" : source === "skill" ? "turn" : said;
    return { kind: "order", at, source, allows, conduct, object, lasts };
  });
}

/** An order of the user's ends their earlier ones on the same thing. It only suspends those of a file. */
export function withOrder(orders: readonly Order[], order: Order): Order[] {
  const isReplaced = (earlier: Order): boolean =>
    earlier.conduct === order.conduct &&
    isUsers(earlier) === isUsers(order) &&
    earlier.object.join() === order.object.join() &&
    !(earlier.allows === order.allows && earlier.lasts === "session" && order.lasts === "turn");
  return [...orders.filter((earlier) => !isReplaced(earlier)), order].slice(-MOST_IN_FORCE);
}

/** A new task ends what held for one turn. */
export const standingOrders = (orders: readonly Order[]): Order[] => orders.filter(({ lasts }) => lasts === "session");

/** The user outranks files and skills, a later message an earlier one, and within one a named object a general one. */
const byRank = (a: Order, b: Order): number =>
  Number(isUsers(a)) - Number(isUsers(b)) ||
  a.at.entry - b.at.entry ||
  Math.sign(a.object.length) - Math.sign(b.object.length);

/** The orders on this conduct whose object is anything, or has a word of the targets. The last of them counts. */
export function ordersOn(orders: readonly Order[], conducts: readonly Conduct[], targets: () => string): Order[] {
  const about = orders.filter(({ conduct }) => conducts.includes(conduct));
  const named = new Set(about.some(({ object }) => object.length > 0) ? wordKeys(targets()) : []);
  return about.filter(({ object }) => object.length === 0 || object.some((word) => named.has(word))).sort(byRank);
}
