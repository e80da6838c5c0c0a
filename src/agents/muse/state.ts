import type { Outcome } from "../../core/event.js";
import { newRecent, type Recent } from "../../util/recent.js";
import type { EventWriter } from "../kit/event-writer.js";

const REMEMBERED_CALLS = 1000;
const REMEMBERED_RECORDS = 5000;

export interface Approval {
  callId: string;
  tool: string;
  /** It has reached the user, and is not only with Muse's own reviewer. */
  asked: boolean;
}

export interface Run {
  /** What the response in progress has so far. Its text is logged before its usage, and its calls after. */
  response: "nothing" | "text" | "usage" | "both";
  failureReported: boolean;
  /** Muse's own name for the error that ends the run. */
  errorClass: string | undefined;
}

/** All that the reader remembers between records. */
export interface State {
  provider: string | undefined;
  idAtSequence: Recent<number, string | undefined>;
  /** What other records have said of a call before its result came. */
  foreseen: Recent<string, { outcome: Outcome; taskId?: string }>;
  approvals: Recent<string, Approval>;
  /** The log has records about its subagents, which name their sessions. */
  namesChildren: boolean;
  /** A digest of the objective that the user last set with `/goal`. */
  goal: string | undefined;
  run: Run;
}

export interface Context {
  state: State;
  out: EventWriter;
}

export const newRun = (): Run => ({ response: "nothing", failureReported: false, errorClass: undefined });

export const newState = (): State => ({
  provider: undefined,
  idAtSequence: newRecent(REMEMBERED_RECORDS),
  foreseen: newRecent(REMEMBERED_CALLS),
  approvals: newRecent(REMEMBERED_CALLS),
  namesChildren: false,
  goal: undefined,
  run: newRun(),
});
