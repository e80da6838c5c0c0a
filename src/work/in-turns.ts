import type { Event, EventOf, EventSink, ToolCall } from "../core/event.js";
import type { Turn } from "../core/work.js";
import type { WorkEvent } from "../core/work-event.js";
import { endTurn, followTurn, newTurns } from "./turns.js";

/** The end of a turn, with the text that a view needs and that a bookmark may not hold. */
export interface EndedTurn extends Pick<Turn, "number" | "runId" | "start" | "end" | "outcome" | "durationMs"> {
  unanswered: ToolCall[];
  handover?: EventOf<"assistant_text">;
}

/** How a view follows a session. The events of a turn come between its `start` and its `end`. */
export interface TurnListener {
  start?(turn: Extract<WorkEvent, { kind: "turn_start" }>): void;
  /** A result has its whole call, however long ago that was made. */
  event(event: Event): void;
  end?(turn: EndedTurn): void;
}

/** The turns of `work/` for a view that reads a log once, and needs no changes, checks or acts. */
export function inTurns(listener: TurnListener): { sink: EventSink; finish(): void } {
  const turns = newTurns();
  const open = new Map<string, ToolCall>();
  let words: EventOf<"assistant_text"> | undefined;
  function tell(told: WorkEvent): void {
    if (told.kind === "turn_start") listener.start?.(told);
    if (told.kind !== "turn_end") return;
    listener.end?.({ ...told.turn, unanswered: [...open.values()], handover: told.turn.handover && words });
    open.clear();
  }
  return {
    sink(event) {
      followTurn(turns, event, tell);
      if (event.kind === "assistant_text") words = event;
      else if (event.kind === "tool_call") open.set(event.id, event);
      const call = event.kind === "tool_result" ? open.get(event.callId) : undefined;
      if (call) open.delete(call.id);
      listener.event(event.kind === "tool_result" && call && call !== event.call ? { ...event, call } : event);
    },
    finish: () => endTurn(turns, tell, "open"),
  };
}
