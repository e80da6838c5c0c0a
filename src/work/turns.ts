import type { Event, Position } from "../core/event.js";
import type { Turn } from "../core/work.js";
import type { WorkEvent } from "../core/work-event.js";

/** Where turns start and end. Every `turn_start` gets one `turn_end`. */

type Emit = (event: WorkEvent) => void;

export interface Turns {
  count: number;
  /** The turn in progress. Its `end` is its latest event. */
  open?: Turn;
  /** The open turn holds only a prompt. Some logs mark a turn's start after its prompt. */
  awaitsStart: boolean;
}

export const newTurns = (): Turns => ({ count: 0, open: undefined, awaitsStart: false });

export function endTurn(turns: Turns, emit: Emit, outcome: Turn["outcome"]): void {
  const { open: turn } = turns;
  if (!turn) return;
  turns.open = undefined;
  turn.outcome = outcome;
  emit({ kind: "turn_end", at: turn.end, turn });
}

function startTurn(turns: Turns, emit: Emit, at: Position): Turn {
  endTurn(turns, emit, "abandoned");
  const number = ++turns.count;
  emit({ kind: "turn_start", at, number });
  turns.awaitsStart = true;
  turns.open = {
    number,
    runId: null,
    start: at,
    end: at,
    outcome: "open",
    files: new Map(),
    checked: false,
    acted: false,
  };
  return turns.open;
}

/** Called before the event is handed on, so a turn starts before its first event and ends before its `run_end`. */
export function followTurn(turns: Turns, event: Event, emit: Emit): void {
  const { at } = event;
  const { open } = turns;
  switch (event.kind) {
    case "session_info":
      return;
    case "run_start":
      (open && turns.awaitsStart ? open : startTurn(turns, emit, at)).runId = at.runId;
      turns.awaitsStart = false;
      return;
    case "run_end":
      // A turn is marked as abandoned when the session is next opened, which may be days later.
      if (open && event.outcome !== "abandoned") [open.end, open.durationMs] = [at, event.durationMs];
      endTurn(turns, emit, event.outcome);
      return;
    case "user_input":
      if (!event.midTurn) (open ?? startTurn(turns, emit, at)).prompt ??= at;
      break;
    case "assistant_text":
    case "tool_call": {
      // A log may start in the middle of a turn. Later words outside any turn are late records of the last one.
      const turn = open ?? (turns.count === 0 ? startTurn(turns, emit, at) : undefined);
      turns.awaitsStart = false;
      if (turn && event.kind === "assistant_text") turn.handover = at;
      else if (turn && event.kind === "tool_call" && event.action.type !== "answer") turn.handover = undefined;
    }
  }
  if (turns.open) turns.open.end = at;
}
