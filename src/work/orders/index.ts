import type { Answer, EventOf, Position } from "../../core/event.js";
import type { Order } from "../../core/work.js";
import { fileName } from "../../util/file-name.js";
import { shortName } from "../names.js";
import type { Work, WorkState } from "../state.js";
import { ordersAfterPrompt, placedOrders, withOrder } from "./in-force.js";
import { OWN_BRANCH_KEY } from "./objects.js";
import { ordersIn, type WordedOrder } from "./read.js";
import { goesOn, NO_OFFERS, offersIn, ordersInReply, type Proposals } from "./replies.js";

/** A person's own words stand at the ends of a long prompt. Its middle is mostly pasted. */
const ENDS_OF_A_PROMPT = 3000;

export const partsWithOrders = (prompt: string): string[] =>
  prompt.length > 2 * ENDS_OF_A_PROMPT
    ? [prompt.slice(0, ENDS_OF_A_PROMPT), prompt.slice(-ENDS_OF_A_PROMPT)]
    : [prompt];

export const offersOf = ({ offers }: WorkState): Proposals => (typeof offers === "string" ? offersIn(offers) : offers);

function tellOrders(
  work: Work,
  worded: readonly WordedOrder[],
  source: Order["source"],
  at: Position,
  file?: string,
): void {
  const { state } = work;
  for (const order of placedOrders(worded, { at, source, file })) {
    state.orders = withOrder(state.orders, order);
    // Leave to push one branch makes no habit of pushing the main one.
    if (order.allows && !order.object.includes(OWN_BRANCH_KEY)) state.everAllowed.add(order.conduct);
    work.tell(order);
  }
}

export function tellOrdersInPrompt(work: Work, text: string, at: Position, midTurn = false): void {
  const { state } = work;
  if (!midTurn) state.orders = ordersAfterPrompt(state.orders, goesOn(text));
  if (!midTurn)
    tellOrders(
      work,
      ordersInReply(text, () => offersOf(state)),
      "answer",
      at,
    );
  for (const part of partsWithOrders(text)) tellOrders(work, ordersIn(part), "prompt", at);
  state.offers = NO_OFFERS;
}

/** A dialog asks whether to go on, even where its text is only a plan. */
export function tellOrdersInAnswer(work: Work, { question, answer }: Answer, at: Position): void {
  const agreed = ordersInReply(answer, () => offersIn(`${question}\nProceed?`));
  tellOrders(work, [...agreed, ...ordersIn(answer)], "answer", at);
}

export function tellOrdersInInstructions(work: Work, { text, source, name, at }: EventOf<"instructions">): void {
  tellOrders(work, ordersIn(text), source, at, shortName(fileName(name)));
}
