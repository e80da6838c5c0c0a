import type { Event, ToolResult } from "../core/event.js";
import { MINUTE_MS } from "../util/format.js";
import { awaitedApproval } from "../work/approvals.js";
import type { Draft, TextShaper } from "./step.js";

const PAUSE_MS = 2 * MINUTE_MS;
const ENDS_A_PAUSE: readonly Event["kind"][] = ["user_input", "assistant_text", "tool_call", "tool_result"];

/** Finds the gaps inside a turn, and names each by what ended it. The user's absence shows in the times of the prompts. */
export function pauseWatch(shaper: TextShaper): { before(event: Event): Draft | undefined; reset(): void } {
  let lastTime: number | null = null;
  let openCalls = 0;
  const prompted = new Set<string>();

  function causeOf({ call, callId, name, durationMs, outcome }: ToolResult, ms: number): string {
    if (call?.action.type === "ask") return "while the user had a question or a plan to answer";
    if (call?.action.type === "delegate") return "while a subagent had the work";
    if (prompted.has(callId) && ms - (durationMs ?? 0) >= PAUSE_MS) return `at a permission prompt for ${name}`;
    const ranToItsEnd = outcome !== "timeout" && outcome !== "declined";
    const isPrompt =
      call && ranToItsEnd && awaitedApproval(call, { ms, durationMs, ranAlone: openCalls <= 1 }, PAUSE_MS);
    return isPrompt ? `probably at a permission prompt for ${name}` : `waiting for ${name}`;
  }

  return {
    before(event) {
      if (event.kind === "approval") prompted.add(event.callId);
      if (!ENDS_A_PAUSE.includes(event.kind)) return undefined;
      const { time } = event.at;
      const ms = time !== null && lastTime !== null ? time - lastTime : 0;
      const isPause = ms >= PAUSE_MS && event.kind !== "user_input";
      const cause = isPause && (event.kind === "tool_result" ? causeOf(event, ms) : "before the model's next step");
      lastTime = time ?? lastTime;
      openCalls += Number(event.kind === "tool_call") - Number(event.kind === "tool_result" && openCalls > 0);
      if (!cause) return undefined;
      const { entry } = (event.kind === "tool_result" ? (event.call ?? event) : event).at;
      return {
        entry,
        kind: "pause",
        text: shaper.passage(cause, { form: "lines", room: [200, 200] }),
        duration_ms: ms,
      };
    },
    reset() {
      [lastTime, openCalls] = [null, 0];
    },
  };
}
