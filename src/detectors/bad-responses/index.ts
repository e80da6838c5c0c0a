import type { Detector } from "../../core/detector.js";
import type { ModelAttempt, Position } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { elapsedMs, pointerAt, spanOf } from "../../core/place.js";
import { type Examples, examplesIn, keepExample } from "../kit/examples.js";

const KINDS = {
  empty: incidentKind(
    "empty",
    {
      in_a_row: [1, "responses in a row with no text and no call"],
      ended_turn: [true, "a turn that the user asked for ended on one"],
      ended_work: [true, "the model said nothing afterwards"],
    },
    { needs: "tokens", fromAbsence: true },
  ),
  cutoff: incidentKind("cutoff", {
    in_a_row: [1, "responses in a row that stopped at the output limit"],
    ended_turn: [true, "the turn ended on one"],
    ended_work: [true, "the model said nothing afterwards"],
  }),
};

interface Streak {
  kind: keyof typeof KINDS;
  first: Position;
  last: Position;
  count: number;
  /** The log has the usage of these responses. */
  billed: boolean;
  loggedAs: "model_attempt" | "empty_response";
  endedTurn: boolean;
}

interface State {
  open?: Streak;
  /** Closed streaks that no good response has followed yet. */
  unanswered: Streak[];
  settled: Examples;
  prompted: boolean;
}

function closeStreak(state: State): void {
  if (state.open) state.unanswered.push(state.open);
  state.open = undefined;
}

function addToStreak(state: State, kind: Streak["kind"], at: Position, billed: boolean): void {
  const loggedAs = kind === "empty" && !billed ? "empty_response" : "model_attempt";
  if (state.open?.kind !== kind) {
    closeStreak(state);
    state.open = { kind, first: at, last: at, count: 0, billed, loggedAs, endedTurn: false };
  }
  state.open.count++;
  Object.assign(state.open, { last: at, loggedAs });
}

function settle(
  { settled }: State,
  { kind, first, last, count, billed, loggedAs, endedTurn }: Streak,
  endedWork: boolean,
): void {
  const incident = KINDS[kind].create(
    { in_a_row: count, ended_turn: endedTurn, ended_work: endedWork },
    spanOf(first, last, pointerAt(loggedAs, last)),
    {
      loss: { responses: billed ? [[first.response, last.response]] : [], wallMs: elapsedMs(first, last) },
    },
  );
  keepExample(settled, `${kind} ${count > 1} ${endedTurn} ${endedWork}`, incident);
}

function onGoodResponse(state: State, at: Position): void {
  if (state.unanswered.length === 0) return;
  for (const streak of state.unanswered) if (streak.last.entry < at.entry) settle(state, streak, false);
  state.unanswered = state.unanswered.filter(({ last }) => last.entry >= at.entry);
}

function onAttempt(
  state: State,
  { at, error, final, cutOff, textLength, toolCallCount, sideWork }: ModelAttempt,
): void {
  if (error?.class === "output_limit" && final && state.open?.kind !== "cutoff")
    addToStreak(state, "cutoff", at, false);
  if (error || sideWork) return;
  if (cutOff) addToStreak(state, "cutoff", at, true);
  else if (textLength === 0 && toolCallCount === 0) addToStreak(state, "empty", at, true);
  else if (textLength !== undefined || state.open?.kind === "cutoff") {
    closeStreak(state);
    onGoodResponse(state, at);
  }
}

/** Responses in a row that were empty, or that stopped at the output limit. */
export const badResponses: Detector<State> = {
  name: "bad-responses",
  incidents: [KINDS.empty, KINDS.cutoff],
  categories: { empty_response: { part: "model" }, output_cutoff: { part: "model" } },
  fold: {
    start: () => ({ unanswered: [], settled: new Map(), prompted: false }),
    on: {
      model_attempt: onAttempt,
      empty_response: (state, { at }) => addToStreak(state, "empty", at, false),
      tool_call(state, { at }) {
        if (state.open?.kind === "empty") closeStreak(state);
        onGoodResponse(state, at);
      },
      // The response that writes a summary has no visible output.
      compaction(state) {
        state.open = undefined;
      },
      run_start(state) {
        state.prompted = false;
      },
      user_input(state) {
        state.prompted = true;
      },
      run_end(state, { outcome }) {
        const { open, prompted } = state;
        if (open) open.endedTurn = outcome !== "cancelled" && (prompted || open.kind === "cutoff");
        closeStreak(state);
      },
    },
    finish(state) {
      closeStreak(state);
      for (const streak of state.unanswered) settle(state, streak, true);
      return examplesIn(state.settled);
    },
  },
};
