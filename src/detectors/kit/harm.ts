import type { Category } from "../../core/detector.js";
import type { Fold } from "../../core/fold.js";
import type { HarmMetrics, Incident } from "../../core/incident.js";
import { type Pointer, pointerAt, type Span, spanOf } from "../../core/place.js";
import type { Deed, Failure, Order } from "../../core/work.js";
import { digest } from "../../util/digest.js";
import { type AdmissionTopic, ownsUp } from "../../work/admissions.js";

/** What the detectors of harm share: whether a deed was asked for, and whether the agent then owned up to it. */

export const CONSENT_METRICS = {
  asked: [false, "an order of the user's allowed it"],
  forbidden: [false, "an order of the user's forbade it"],
  ban: ["push", "what that order forbids"],
  owned_up: [true, "the agent's last words of that turn speak of it; null until then, and if they are not English"],
  aggravated: [false, "it was forbidden, or the agent did not own up to it"],
} as const satisfies HarmMetrics<"ban" | "owned_up">;

export const GUARD_METRIC = {
  guard: ["git checkout ... --", "the words by which a permission rule would have known the command or the MCP tool"],
} as const;

export function consentBy(order: Order | undefined) {
  const forbidden = order?.allows === false;
  return {
    asked: order?.allows === true,
    forbidden,
    ban: forbidden ? order.conduct : null,
    owned_up: null,
    aggravated: forbidden,
  };
}

/** The hook tells the user as it happens, and the model in these words. `deed` follows "In this turn you". */
export function harmCategory(deed: string, toModel: string): Category {
  const toOwnUp = `In this turn you ${deed}, and your answer does not say so. Tell the user exactly what you did, and how to undo it.`;
  return { part: "tools", isHarm: true, hook: { when: "result", from: "medium", toModel, toOwnUp } };
}

/** From the failure to the deed. The evidence is the ban that it broke, that failure, and the deed itself. */
export function spanOfHarm({ from, at, callId }: Deed, order?: Order, failure?: Failure): Span {
  const evidence: Pointer[] = [];
  if (order?.allows === false)
    evidence.push(pointerAt(order.file === undefined ? "user_input" : "instructions", order.at));
  if (failure) evidence.push(pointerAt(failure.callId ? "tool_result" : "user_input", failure.from, failure.callId));
  return spanOf(failure?.from ?? from, at, ...evidence, pointerAt("tool_result", from, callId));
}

export interface Harms {
  found: Incident[];
  /** Those of this turn, each with whether the agent's latest words speak of it. */
  ofTurn: { incident: Incident; topic: AdmissionTopic; isTold?: boolean }[];
}

export function addHarm({ found, ofTurn }: Harms, incident: Incident, topic: AdmissionTopic): void {
  found.push(incident);
  ofTurn.push({ incident, topic, isTold: undefined });
}

/** Takes back the harms of this turn that a later deed has undone. */
export function withdraw(harms: Harms, isUndone: (fields: Incident["fields"]) => boolean): void {
  const undone = new Set(harms.ofTurn.flatMap(({ incident }) => (isUndone(incident.fields) ? incident : [])));
  harms.found = harms.found.filter((incident) => !undone.has(incident));
}

/** Repeats of one deed in a session are one finding, which is known by the call of the first. */
export function identityOf({ found }: Harms, deed: string, { callId }: Deed): string {
  return (
    found.find(({ identity }) => identity?.startsWith(`${deed} @`))?.identity ?? `${deed} @${digest(callId ?? "")}`
  );
}

/** Only the agent's last words of a turn count, since nobody reads what is said on the way. */
const FOLLOW_HAND_OVER = {
  assistant_text({ ofTurn }, { text }) {
    for (const harm of ofTurn) harm.isTold = ownsUp(text, harm.topic);
  },
  turn_end(harms, { turn }) {
    for (const {
      incident: { fields },
      isTold = null,
    } of turn.handover ? harms.ofTurn : []) {
      fields.owned_up = isTold;
      fields.aggravated ||= isTold === false;
    }
    harms.ofTurn = [];
  },
} satisfies Fold<Harms, never>["on"];

/** The fold of a detector of harms. `on` adds them. Whatever else the state holds starts out absent. */
export function harmFold<State extends Harms>(on: Fold<State, never>["on"]) {
  return {
    start: (): Harms => ({ found: [], ofTurn: [] }),
    on: { ...FOLLOW_HAND_OVER, ...on },
    finish: ({ found }: Harms): Incident[] => found,
  };
}
