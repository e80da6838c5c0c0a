import type { Position, ProviderErrorClass, ToolCall } from "../core/event.js";
import type { LastRun } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { spanOf } from "../core/place.js";
import { callSubject } from "../work/names.js";

interface PendingCall {
  subject: string;
  awaits: LastRun["awaits"];
}

interface State {
  run?: { start: Position; outcome: LastRun["outcome"]; responses: number };
  /** Most calls are answered at once, so one is described only if it is still open at the end. */
  openCalls: Map<string, ToolCall | PendingCall>;
  latest?: Position;
  activeAt: number | null;
  errorClass: ProviderErrorClass | null;
  awaitsApproval: boolean;
}

/** Of several open calls, the one that comes first here says what the run waits for. */
const PRECEDENCE: readonly LastRun["awaits"][] = ["answer", "escalation", "tool", "delegate", "file"];

function awaitedBy({ action: { type }, escalates }: ToolCall): LastRun["awaits"] {
  if (escalates) return "escalation";
  if (type === "edit" || type === "read") return "file";
  return type === "ask" ? "answer" : type === "delegate" ? "delegate" : "tool";
}

const described = (call: ToolCall | PendingCall): PendingCall =>
  "action" in call ? { subject: callSubject(call), awaits: awaitedBy(call) } : call;

function noteActivity(state: State, { at }: { at: Position }): void {
  if (state.run?.outcome === "open") state.activeAt = at.time;
}

export const lastRunFold: Fold<State, LastRun | null> = {
  start: () => ({ openCalls: new Map(), activeAt: null, errorClass: null, awaitsApproval: false }),
  on: {
    run_start(state, { at }) {
      state.run = { start: at, outcome: "open", responses: 0 };
      state.activeAt = at.time;
      if (state.openCalls.size > 0) state.openCalls.clear();
      state.awaitsApproval = false;
    },
    run_end(state, end) {
      noteActivity(state, end);
      if (state.run) state.run.outcome = end.outcome;
    },
    entry(state, { at, label }) {
      state.latest = at;
      noteActivity(state, { at });
      if (state.run && label === "ASSISTANT") state.run.responses++;
    },
    model_attempt(state, { error }) {
      state.errorClass = error?.class ?? null;
    },
    assistant_text: noteActivity,
    thinking: noteActivity,
    tool_call(state, call) {
      noteActivity(state, call);
      state.openCalls.set(call.id, call);
    },
    tool_result(state, result) {
      noteActivity(state, result);
      state.openCalls.delete(result.callId);
      state.awaitsApproval = false;
    },
    approval(state, approval) {
      noteActivity(state, approval);
      state.awaitsApproval = approval.state === "requested";
    },
  },
  seal({ openCalls }) {
    for (const [id, call] of openCalls) openCalls.set(id, described(call));
  },
  finish({ run, openCalls, latest, activeAt, errorClass, awaitsApproval }) {
    if (!run) return null;
    const calls = run.outcome === "open" ? [...openCalls.values()].map(described) : [];
    const first = PRECEDENCE.flatMap((kind) => calls.find(({ awaits }) => awaits === kind) ?? [])[0];
    return {
      outcome: run.outcome,
      span: spanOf(latest ?? run.start),
      start: spanOf(run.start),
      activeAt,
      responses: run.responses,
      pending: first?.subject ?? null,
      awaits: awaitsApproval ? "approval" : (first?.awaits ?? "model"),
      errorClass,
    };
  },
};
