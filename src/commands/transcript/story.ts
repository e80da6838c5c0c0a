import { basename } from "node:path";
import { type Event, type EventSink, type Outcome, pathsOf, type ToolCall, type ToolResult } from "../../core/event.js";
import { isObject, toJsonText } from "../../core/json.js";
import { flattened, shorten } from "../../privacy/gate.js";
import { redactSecrets } from "../../privacy/secrets.js";
import { isoTime, MINUTE_MS } from "../../util/format.js";
import { hasFailed, shownOutcome } from "../../work/failure.js";
import { type EndedTurn, inTurns } from "../../work/in-turns.js";
import { describeSideEvent } from "./side-events.js";

/** About 15,000 tokens. */
const PAGE_CHARS = 52_000;
/** What a step adds to the page besides its texts. */
const STEP_CHARS = 12;
const PAUSE_MS = 2 * MINUTE_MS;
const ENDS_A_PAUSE: readonly Event["kind"][] = ["user_input", "assistant_text", "tool_call", "tool_result"];
const MAX_CHARS = { prompt: 400, handover: 400, call: 110, failure: 200, event: 120 };

export interface StoryStep {
  /** What `--range` takes. */
  entry: number;
  /** `look` is reading and searching. `handover` is the agent's last message before it stopped. */
  kind: "prompt" | "command" | "edit" | "look" | "call" | "pause" | "event" | "handover";
  text: string;
  /** Of a prompt. */
  time?: string | null;
  /** How many calls or like events the step stands for, if more than one. */
  count?: number;
  /** Of a pause. */
  duration_ms?: number;
  /** Of a call that did not simply succeed. */
  outcome?: Outcome | "no_result";
  exit_code?: number;
  /** The end of a failed call's output. */
  failure?: string;
}

export interface StoryPage {
  entries_total: number;
  steps: StoryStep[];
  /** The `--range` of the next page, or null on the last. */
  next_range: string | null;
}

const flat = (text: string): string => flattened(redactSecrets(text));

/** Keeps both ends: a request or an admission often comes last. */
function shortened(text: string, max: number): string {
  return shorten(text, { head: Math.ceil(max * 0.65), tail: Math.floor(max * 0.35), tidy: flattened });
}

function describeCall({ action, name, input }: ToolCall, max: number): Pick<StoryStep, "kind" | "text"> {
  const files = pathsOf(action).map((path) => basename(path));
  if (action.type === "shell") return { kind: "command", text: shortened(action.command, max) };
  if (action.type === "edit") return { kind: "edit", text: flat(files.join(", ")) };
  if (action.type === "read" || action.type === "search") return { kind: "look", text: flat(files[0] ?? name) };
  const words = isObject(input) ? Object.values(input).filter((value) => typeof value === "string") : [];
  return { kind: "call", text: shortened(`${name} ${words.join(" ") || toJsonText(input)}`, max * 0.7) };
}

/** Adds a step to the one before it, if one line can stand for both. */
function merge(last: StoryStep, step: StoryStep): boolean {
  if (last.kind !== step.kind || last.outcome !== step.outcome || last.failure !== step.failure) return false;
  if (["prompt", "handover", "pause"].includes(step.kind)) return false;
  const listsFiles = (step.kind === "edit" || step.kind === "look") && last.text.length < MAX_CHARS.call;
  if (!listsFiles && last.text !== step.text) return false;
  if (!`, ${last.text}, `.includes(`, ${step.text}, `)) last.text += `, ${step.text}`;
  last.count = (last.count ?? 1) + 1;
  return true;
}

/** Tells the entries `from` to `to` in brief, up to a page. `textMax` replaces the usual length of every text. */
export function storyTeller(
  { from, to }: { from: number; to: number },
  textMax?: number,
): { sink: EventSink; finish(): StoryPage } {
  const max = (kind: keyof typeof MAX_CHARS): number => textMax ?? MAX_CHARS[kind];
  const steps: StoryStep[] = [];
  let lastTime: number | null = null;
  let lastEntry = to;
  let total = 0;
  let chars = 0;

  function add(step: StoryStep): void {
    const last = steps.at(-1);
    const lengthBefore = last?.text.length ?? 0;
    if (last && merge(last, step)) chars += last.text.length - lengthBefore;
    else {
      steps.push(step);
      chars += STEP_CHARS + step.text.length + (step.failure?.length ?? 0);
    }
  }

  const isOnPage = ({ at }: Event): boolean => Math.max(at.entry, 1) >= from && at.entry <= lastEntry;

  function addCall(call: ToolCall, result?: ToolResult): void {
    const outcome = result ? shownOutcome(result) : "no_result";
    if (!isOnPage(call) || call.action.type === "answer" || (call.action.type === "cell" && outcome === "ok")) return;
    const step: StoryStep = { entry: call.at.entry, ...describeCall(call, max("call")) };
    if (result && hasFailed(result)) {
      const failure = shorten(result.text, { tail: max("failure"), tidy: flattened });
      add({ ...step, outcome, exit_code: result.exitCode || undefined, failure });
    } else add(outcome === "ok" ? step : { ...step, outcome });
  }

  function endTurn({ unanswered, handover }: EndedTurn): void {
    for (const call of unanswered) addCall(call);
    if (handover && isOnPage(handover))
      add({ entry: handover.at.entry, kind: "handover", text: shortened(handover.text, max("handover")) });
    lastTime = null;
  }

  /** A gap is named by what ended it. The user's own absence shows in the times of the prompts. */
  function notePause(event: Event): void {
    const { time, entry } = event.at;
    const endedBy = event.kind === "tool_result" ? `waiting for ${flat(event.name)}` : "before the next step";
    const gap = time !== null && lastTime !== null ? time - lastTime : 0;
    if (gap >= PAUSE_MS && event.kind !== "user_input") add({ entry, kind: "pause", text: endedBy, duration_ms: gap });
    lastTime = time ?? lastTime;
  }

  function tell(event: Event): void {
    const { entry, time } = event.at;
    if (event.kind === "entry") {
      if (chars >= PAGE_CHARS && textMax !== Infinity) lastEntry = Math.min(lastEntry, total);
      total++;
    }
    if (isOnPage(event) && ENDS_A_PAUSE.includes(event.kind)) notePause(event);
    if (event.kind === "tool_result" && event.call) addCall(event.call, event);
    if (!isOnPage(event)) return;
    if (event.kind === "user_input")
      add({ entry, kind: "prompt", time: isoTime(time), text: shortened(event.text, max("prompt")) });
    const description = event.kind === "user_input" || isRoutine(event) ? undefined : describeSideEvent(event);
    if (description) add({ entry, kind: "event", text: shortened(description, max("event")) });
  }

  const { sink, finish } = inTurns({ event: tell, end: endTurn });
  return {
    sink,
    finish() {
      finish();
      const rest = to === Infinity ? `start:${lastEntry + 1}` : `${lastEntry + 1}-${to}`;
      return { entries_total: total, steps, next_range: lastEntry < Math.min(to, total) ? rest : null };
    },
  };
}

function isRoutine(event: Event): boolean {
  if (event.kind === "hook") return event.outcome === "ok";
  if (event.kind === "approval") return event.state === "requested" || event.state === "granted";
  if (event.kind === "mcp_server") return event.state === "connected";
  return event.kind === "job_start" || (event.kind === "job_end" && event.status === "completed");
}
