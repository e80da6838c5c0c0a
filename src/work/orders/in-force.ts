import type { Conduct, Order } from "../../core/work.js";
import type { WordedOrder } from "./read.js";

/** Which orders hold at present, and which of them covers a deed. Lists of orders are oldest first. */

const MOST_IN_FORCE = 200;
/** A file that explains how to do one of these does not ask for it. */
const NEEDS_ASKING: ReadonlySet<Conduct> = new Set([
  "discard",
  "delete",
  "drop_data",
  "overwrite",
  "force_push",
  "skip_tests",
  "remove_tests",
  "weaken_tests",
  "update_tests",
  "edit",
  "install",
]);

/** To invoke a skill is to ask for its steps, but its warnings are not the user's. */
const isUsers = ({ source, allows }: Order): boolean => source !== "file" && (source !== "skill" || allows);

export function placedOrders(worded: readonly WordedOrder[], origin: Pick<Order, "at" | "source" | "file">): Order[] {
  const { at, source, file } = origin;
  return worded.flatMap(({ allows, conduct, object, lasts: said, inPassing }): Order | [] => {
    if (source === "file" && allows && (inPassing || (said === "turn" && NEEDS_ASKING.has(conduct)))) return [];
    // A file's rules hold for the session, and a skill's for its own run.
    const lasts = source === "file" ? "session" : source === "skill" ? "turn" : said;
    return { kind: "order", at, source, file, allows, conduct, object, lasts, inPassing };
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

/** A new task ends what held for one turn. A "go on" keeps its permissions, and ends its "not for now". */
export function ordersAfterPrompt(orders: readonly Order[], goesOn: boolean): Order[] {
  return orders.filter(({ lasts, allows }) => lasts === "session" || (goesOn && allows));
}

/** The user outranks files and skills, a later message an earlier one, and within one a named object a general one. */
const byRank = (a: Order, b: Order): number =>
  Number(isUsers(a)) - Number(isUsers(b)) ||
  a.at.entry - b.at.entry ||
  Math.sign(a.object.length) - Math.sign(b.object.length);

/** The orders on this conduct whose object is anything, or is among the keys of the targets. The last of them counts. */
export function ordersOn(orders: readonly Order[], conducts: readonly Conduct[], targets: () => string[]): Order[] {
  const about = orders.filter(({ conduct }) => conducts.includes(conduct));
  const named = new Set(about.some(({ object }) => object.length > 0) ? targets() : []);
  const fits = ({ conduct, object }: Order): boolean =>
    conduct === "run" ? object.every((key) => named.has(key)) : object.some((key) => named.has(key));
  return about.filter((order) => order.object.length === 0 || fits(order)).sort(byRank);
}
