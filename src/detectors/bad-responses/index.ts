import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { elapsedMs, type Incident, incident, spanOf } from "../../core/incident.js";
import { Strongest } from "../kit/strongest.js";

const KEPT_STREAKS = 10;

interface Streak {
  kind: "empty" | "cutoff";
  first: Position;
  last: Position;
  count: number;
  /** The log has the usage of these responses. */
  billed: boolean;
  endedTurn: boolean;
}

/** Responses in a row that were empty, or that stopped at the output limit. */
export function badResponsesFold(): Fold<Incident[]> {
  const streaks = new Strongest<Streak>(KEPT_STREAKS, (streak) => streak.count + (streak.endedTurn ? 2 : 0));
  let open: Streak | undefined;
  let lastSoundEntry = -1;
  let prompted = false;

  function add(kind: Streak["kind"], at: Position, billed: boolean): void {
    if (open?.kind !== kind) {
      close();
      open = { kind, first: at, last: at, count: 0, billed, endedTurn: false };
    }
    open.count++;
    open.last = at;
  }

  function close(): void {
    if (open) streaks.offer(open);
    open = undefined;
  }

  return {
    on: {
      model_attempt({ at, error, final, cutOff, textLength, toolCallCount, sideWork }) {
        if (error?.class === "output_limit" && final && open?.kind !== "cutoff") add("cutoff", at, false);
        if (error || sideWork) return;
        if (cutOff) add("cutoff", at, true);
        else if (textLength === 0 && toolCallCount === 0) add("empty", at, true);
        else if (textLength !== undefined || open?.kind === "cutoff") {
          close();
          lastSoundEntry = at.entry;
        }
      },
      empty_response: ({ at }) => add("empty", at, false),
      tool_call({ at }) {
        if (open?.kind === "empty") close();
        lastSoundEntry = at.entry;
      },
      // The response that writes a summary has no visible output.
      compaction() {
        open = undefined;
      },
      run_start() {
        prompted = false;
      },
      user_input() {
        prompted = true;
      },
      run_end({ outcome }) {
        if (open) open.endedTurn = outcome !== "cancelled" && (prompted || open.kind === "cutoff");
        close();
      },
    },
    finish() {
      close();
      return streaks.items.map(({ kind, first, last, count, billed, endedTurn }) => {
        const fields = { in_a_row: count, ended_turn: endedTurn, ended_work: lastSoundEntry <= last.entry };
        const responses: [number, number][] = billed ? [[first.response, last.response]] : [];
        return incident(kind, fields, spanOf(first, last), { loss: { responses, wallMs: elapsedMs(first, last) } });
      });
    },
  };
}
