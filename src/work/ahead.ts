import type { Event } from "../core/event.js";
import { actsOfStep } from "./acts/table.js";
import { detectClaims } from "./claims/detect.js";
import { stepResultsOf } from "./failure.js";
import { partsWithOrders } from "./orders/index.js";
import { ordersIn } from "./orders/read.js";
import { remarkIn } from "./remarks.js";
import { stepsOfCall } from "./shell/steps.js";
import type { WorkState } from "./state.js";

type Stage = (event: Event, state: WorkState) => unknown;

/** What depends on one event alone. Each of these functions remembers its answers. */
const STAGES: readonly Stage[] = [
  (event) => event.kind === "tool_call" && stepsOfCall(event),
  (event) => event.kind === "tool_call" && stepsOfCall(event).forEach(actsOfStep),
  (event) => event.kind === "tool_result" && stepResultsOf(event),
  (event, { claims }) =>
    claims && (event.kind === "assistant_text" || event.kind === "user_input") && detectClaims(event.text),
  (event) => event.kind === "user_input" && partsWithOrders(event.text).forEach(ordersIn),
  (event) => event.kind === "user_input" && remarkIn(event.text),
];

/** Runs each stage over all the events before the next, so that its code stays in the processor's caches. */
export function workAhead(events: readonly Event[], state: WorkState): void {
  for (const stage of STAGES) for (const event of events) stage(event, state);
}
