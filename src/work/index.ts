import type { Event, EventOf, Position, ToolResult } from "../core/event.js";
import { KEPT_PROMPT } from "../core/event.js";
import type { Heard } from "../core/fold.js";
import { newDataBook } from "./acts/data.js";
import { newWorkTree } from "./acts/work-tree.js";
import { onJobEnd, onJobStart, onOutput, onUserOutput, USER_SHELL } from "./checks/awaited.js";
import { tellChecksInPrompt } from "./checks/runs.js";
import { newClaimBook, trimClaims } from "./claims/book.js";
import { recordDeed, recordEvent } from "./claims/record.js";
import { tellLine, tellOther, tellTool } from "./deeds.js";
import { stepResultsOf } from "./failure.js";
import { offersOf, tellOrdersInAnswer, tellOrdersInInstructions, tellOrdersInPrompt } from "./orders/index.js";
import { NO_OFFERS } from "./orders/replies.js";
import { wholePath } from "./paths.js";
import { noteProgress } from "./progress.js";
import { ANYTHING } from "./purpose.js";
import { remarkIn } from "./remarks.js";
import { stepsOf, stepsOfCall } from "./shell/steps.js";
import type { Work, WorkState } from "./state.js";
import { endTurn, followTurn, newTurns } from "./turns.js";
import { followFailures, newFailures, noteTask, noteWords } from "./weakening/failures.js";

/** The one place that understands what an agent did. It hands on each event, and after it what that event settles. */

type Listener = (event: Heard) => void;

export function startWork(withClaims: boolean): WorkState {
  return {
    workspace: ".",
    turns: newTurns(),
    progress: {},
    orders: [],
    offers: NO_OFFERS,
    tree: newWorkTree(),
    everAllowed: new Set(),
    data: newDataBook(),
    seen: new Map(),
    failures: newFailures(),
    failing: [],
    awaited: [],
    claims: withClaims ? newClaimBook() : undefined,
  };
}

function onPrompt(work: Work, { at, text, midTurn }: EventOf<"user_input">): void {
  tellOrdersInPrompt(work, text, at, midTurn);
  if (!remarkIn(text).isTemplate) tellChecksInPrompt(work, { at, from: at, by: "user" }, text);
  if (!midTurn) noteTask(work.state.failures, text);
  work.state.tree.warned = undefined;
  work.state.tree.wasFormatted = false;
  work.state.tree.justCommitted.clear();
}

function onResult(work: Work, result: ToolResult): void {
  const { state } = work;
  const { at, call, outcome, text: output } = result;
  const action = call?.action;
  const steps = call ? stepsOfCall(call) : [];
  const folder = action?.type === "shell" && action.cwd ? wholePath(action.cwd, state.workspace) : state.workspace;
  if (state.awaited.length > 0) onOutput(work, result, folder);
  if (!call) tellOther(work, { at, from: at, by: "agent", result: "unknown" }, "runs_code", ANYTHING);
  else if (action?.type !== "shell") tellTool(work, result, call);
  else {
    const results = stepResultsOf(result);
    tellLine(work, {
      at,
      from: call.at,
      by: "agent",
      callId: call.id,
      call: call.id,
      steps,
      results,
      outcome,
      output,
      folder,
    });
  }
  for (const answer of result.answers ?? []) tellOrdersInAnswer(work, answer, at);
}

/** A command whose result comes with a later event. */
function onStarted(work: Work, command: string, call: string, by: "agent" | "user", at: Position): void {
  const steps = stepsOf(command);
  const results = steps.map(() => "unknown" as const);
  tellLine(work, {
    at,
    from: at,
    by,
    call,
    steps,
    results,
    outcome: "running",
    output: "",
    folder: work.state.workspace,
  });
}

function take(work: Work, event: Event): void {
  const { state } = work;
  switch (event.kind) {
    case "session_info":
      if (event.workspace && (event.moved || state.workspace === ".")) state.workspace = wholePath(event.workspace);
      break;
    case "user_input":
      onPrompt(work, event);
      break;
    case "notice":
      if (event.steering === KEPT_PROMPT) tellOrdersInPrompt(work, event.text, event.at);
      break;
    case "instructions":
      tellOrdersInInstructions(work, event);
      break;
    case "assistant_text":
      state.offers = event.text;
      noteWords(state.failures, event.text);
      break;
    case "tool_result":
      onResult(work, event);
      break;
    case "job_start":
      onJobStart(work, event);
      if (event.command && !event.callId) onStarted(work, event.command, event.jobId, "agent", event.at);
      break;
    case "job_end":
      onJobEnd(work, event);
      break;
    case "user_shell":
      state.awaited = state.awaited.filter(({ call }) => call !== USER_SHELL);
      onStarted(work, event.command, USER_SHELL, "user", event.at);
      break;
    case "user_shell_output":
      onUserOutput(work, event);
      break;
  }
}

function workOn(state: WorkState, listener: Listener): Work {
  return {
    state,
    tell(event) {
      noteProgress(state.progress, state.turns.open, event);
      followFailures(state.failures, event);
      recordDeed(state, event);
      state.tree.touched ||=
        event.kind === "change" ||
        (event.kind === "check" && event.result !== "failed") ||
        (event.kind === "other_step" && event.does === "runs_code");
      listener(event);
    },
  };
}

/** A sink for a session's events. */
export function followWork(state: WorkState, listener: Listener): (event: Event) => void {
  const work = workOn(state, listener);
  return (event) => {
    followTurn(state.turns, event, work.tell);
    listener(event);
    take(work, event);
    recordEvent(work, event);
  };
}

/** Leaves no conversation text in the state, so that it can be cached. */
export function sealWork(state: WorkState): void {
  state.offers = offersOf(state);
}

/** Drops what no hook asks for, so that its bookmark loads faster. */
export function trimWork(state: WorkState): void {
  state.seen.clear();
  if (state.claims) trimClaims(state.claims);
}

/** Ends the turn in which the log stops. */
export function finishWork(state: WorkState, listener: Listener): void {
  endTurn(state.turns, workOn(state, listener).tell, "open");
}
