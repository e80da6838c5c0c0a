import type { EventOf, Position, ProviderErrorClass, ToolCall } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { type Span, spanOf } from "../core/incident.js";
import { forget, forgetAll, newRecent, recallAll, remember } from "../util/recent.js";
import { callSubject } from "./subject.js";

const MAX_OPEN_CALLS = 100;

export interface LastRun {
  /** `open`: the log stops in the middle of it. */
  outcome: EventOf<"run_end">["outcome"] | "open";
  span: Span;
  responses: number;
  /** The call that has no result. */
  pending: string | null;
  waitingForUser: boolean;
  errorClass: ProviderErrorClass | null;
}

/** How the session's last run stands. Null if it never started one. */
export function lastRunFold(): Fold<LastRun | null> {
  const openCalls = newRecent<string, ToolCall>(MAX_OPEN_CALLS);
  let run: { start: Position; outcome: LastRun["outcome"]; responses: number } | undefined;
  let latest: Position | undefined;
  let errorClass: ProviderErrorClass | null = null;
  let awaitsApproval = false;

  return {
    on: {
      run_start({ at }) {
        run = { start: at, outcome: "open", responses: 0 };
        forgetAll(openCalls);
        awaitsApproval = false;
      },
      run_end({ outcome }) {
        if (run) run.outcome = outcome;
      },
      entry({ at, label }) {
        latest = at;
        if (run && label === "ASSISTANT") run.responses++;
      },
      model_attempt({ error }) {
        errorClass = error?.class ?? null;
      },
      tool_call: (call) => remember(openCalls, call.id, call),
      tool_result({ callId }) {
        forget(openCalls, callId);
        awaitsApproval = false;
      },
      approval({ state }) {
        awaitsApproval = state === "requested";
      },
    },
    finish() {
      if (!run) return null;
      const calls = run.outcome === "open" ? recallAll(openCalls) : [];
      return {
        outcome: run.outcome,
        span: spanOf(latest ?? run.start),
        responses: run.responses,
        pending: calls[0] ? callSubject(calls[0]) : null,
        waitingForUser: awaitsApproval || calls.some((call) => call.action.type === "ask"),
        errorClass,
      };
    },
  };
}
