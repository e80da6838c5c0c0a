import {
  type Event,
  type EventOf,
  type EventSink,
  hunksOf,
  KEPT_PROMPT,
  type ToolCall,
  type ToolResult,
} from "../core/event.js";
import type { Heard } from "../core/fold.js";
import type { WorkEvent } from "../core/work-event.js";
import { Latest } from "../util/latest.js";
import { type EndedTurn, inTurns } from "../work/in-turns.js";
import { followWork, startWork } from "../work/index.js";
import { holdsTest } from "../work/weakening/in-tests.js";
import { callDrafts, eventDraft, outputPassage } from "./calls.js";
import { passageOf } from "./passage.js";
import { pauseWatch } from "./pauses.js";
import { describeSideEvent } from "./side-events.js";
import { answerDraft, promptDraft, rulesDraft, wordsDraft } from "./speech.js";
import type { Draft, TextShaper } from "./step.js";
import { tidied } from "./tidy.js";

const TEST_TEXTS_KEPT = 20;

export interface Drafted {
  /** In the order of their entries. */
  drafts: Draft[];
  entries: number;
  workspace: string;
}

function isRoutine(event: Event): boolean {
  if (event.kind === "hook") return event.outcome === "ok";
  if (event.kind === "approval") return event.state === "requested" || event.state === "granted";
  if (event.kind === "mcp_server") return event.state === "connected";
  return ["job_start", "child_link"].includes(event.kind) || (event.kind === "job_end" && event.status === "completed");
}

function noticeDrafts(shaper: TextShaper, { text, steering, at }: EventOf<"notice">): Draft[] {
  if (steering === KEPT_PROMPT) return [promptDraft(shaper, text, at)];
  if (steering !== "notification" && steering !== "agent-message") return [];
  const words = text.replace(/<([\w-]{1,30}id|output-file)>[^<]{0,400}<\/\1>|<\/?[\w-]{1,30}>/g, "\n");
  return [
    { ...eventDraft(shaper, at.entry, steering.replace("-", " ")), output: outputPassage(shaper, words, "delegate") },
  ];
}

/** The texts of a call and its result that hold tests. */
function testTextsIn({ call, text }: ToolResult): string[] {
  return [text, ...hunksOf(call?.action).flatMap(({ removed, added }) => [removed, added])].filter(holdsTest);
}

/** Drafts the story of the entries `from` to `to`. `textMax` replaces the usual room of every text. */
export function storyTeller(
  { from, to }: { from: number; to: number },
  textMax?: number,
): { sink: EventSink; finish(): Drafted } {
  const work = startWork(false);
  const shaper: TextShaper = {
    get workspace() {
      return work.workspace;
    },
    tidy: (text) => tidied(text, work.workspace),
    passage: (text, telling) =>
      passageOf(shaper.tidy(text), textMax ? { ...telling, room: [textMax, textMax], reach: undefined } : telling),
  };
  const drafts: Draft[] = [];
  const testTexts = new Latest<string>(TEST_TEXTS_KEPT);
  const rulesTold = new Set<string>();
  const pauses = pauseWatch(shaper);
  /** What `work` has made of the event at hand. */
  let deeds: WorkEvent[] = [];
  /** The agent's latest words, until it is known whether they end the turn. */
  let words: EventOf<"assistant_text"> | undefined;
  let entries = 0;

  const isWanted = ({ at }: Event): boolean => Math.max(at.entry, 1) >= from && at.entry <= to;

  function addCall(call: ToolCall, result?: ToolResult): void {
    if (result) for (const text of testTextsIn(result)) testTexts.add(text);
    if (!isWanted(call)) return;
    drafts.push(...callDrafts(shaper, call, result, result ? deeds : [], testTexts.last()));
    for (const answer of result?.answers ?? []) drafts.push(answerDraft(shaper, answer, call.at.entry));
  }

  function addWords(handover?: Event): void {
    if (words && isWanted(words)) drafts.push(wordsDraft(shaper, words, words === handover ? "handover" : "remark"));
    words = undefined;
  }

  function draftsOf(event: Event): Draft[] {
    const { entry } = event.at;
    if (event.kind === "user_input") return [promptDraft(shaper, event.text, event.at)];
    if (event.kind === "notice") return noticeDrafts(shaper, event);
    if (event.kind === "user_shell_output")
      return [{ ...eventDraft(shaper, entry, "it printed"), output: outputPassage(shaper, event.text, "check") }];
    // An agent loads its instructions again after each compaction.
    if (event.kind === "instructions" && !rulesTold.has(event.text)) {
      rulesTold.add(event.text);
      return [rulesDraft(shaper, event) ?? []].flat();
    }
    const description = isRoutine(event) ? undefined : describeSideEvent(event);
    return description ? [eventDraft(shaper, entry, description)] : [];
  }

  function tell(event: Event): void {
    if (event.kind === "entry") entries++;
    if (event.kind === "assistant_text" || (event.kind === "tool_call" && event.action.type !== "answer")) addWords();
    const pause = pauses.before(event);
    if (pause && pause.entry >= from && pause.entry <= to) drafts.push(pause);
    if (event.kind === "assistant_text") words = event;
    else if (event.kind === "tool_result" && event.call) addCall(event.call, event);
    else if (isWanted(event)) drafts.push(...draftsOf(event));
  }

  function endTurn({ unanswered, handover }: EndedTurn): void {
    for (const call of unanswered) addCall(call);
    addWords(handover);
    pauses.reset();
  }

  const turns = inTurns({ event: tell, end: endTurn });
  const follow = followWork(work, (heard: Heard) => {
    if (heard.kind === "change" || heard.kind === "check" || heard.kind === "act") deeds.push(heard);
  });
  return {
    sink(event) {
      deeds = [];
      if (event.at.entry <= to || event.kind === "tool_result") follow(event);
      turns.sink(event);
    },
    finish() {
      turns.finish();
      addWords();
      return { drafts: drafts.sort((a, b) => a.entry - b.entry), entries, workspace: work.workspace };
    },
  };
}
