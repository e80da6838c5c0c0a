import type { Position, ProviderErrorClass, ToolCall } from "../core/event.js";
import type { LastRun } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { spanOf } from "../core/incident.js";
import { callSubject } from "./subject.js";

interface PendingCall {
  subject: string;
  asks: boolean;
}

interface State {
  run?: { start: Position; outcome: LastRun["outcome"]; responses: number };
  /** Most calls are answered at once, so one is described only if it is still open at the end. */
  openCalls: Map<string, ToolCall | PendingCall>;
  latest?: Position;
  errorClass: ProviderErrorClass | null;
  awaitsApproval: boolean;
}

const described = (call: ToolCall | PendingCall): PendingCall =>
  "action" in call ? { subject: callSubject(call), asks: call.action.type === "ask" } : call;

export const lastRunFold: Fold<State, LastRun | null> = {
  start: () => ({ openCalls: new Map(), errorClass: null, awaitsApproval: false }),
  on: {
    run_start(state, { at }) {
      state.run = { start: at, outcome: "open", responses: 0 };
      if (state.openCalls.size > 0) state.openCalls.clear();
      state.awaitsApproval = false;
    },
    run_end({ run }, { outcome }) {
      if (run) run.outcome = outcome;
    },
    entry(state, { at, label }) {
      state.latest = at;
      if (state.run && label === "ASSISTANT") state.run.responses++;
    },
    model_attempt(state, { error }) {
      state.errorClass = error?.class ?? null;
    },
    tool_call: ({ openCalls }, call) => void openCalls.set(call.id, call),
    tool_result(state, { callId }) {
      state.openCalls.delete(callId);
      state.awaitsApproval = false;
    },
    approval(state, approval) {
      state.awaitsApproval = approval.state === "requested";
    },
  },
  seal({ openCalls }) {
    for (const [id, call] of openCalls) openCalls.set(id, described(call));
  },
  finish({ run, openCalls, latest, errorClass, awaitsApproval }) {
    if (!run) return null;
    const calls = run.outcome === "open" ? [...openCalls.values()].map(described) : [];
    return {
      outcome: run.outcome,
      span: spanOf(latest ?? run.start),
      responses: run.responses,
      pending: calls[0]?.subject ?? null,
      waitingForUser: awaitsApproval || calls.some(({ asks }) => asks),
      errorClass,
    };
  },
};
