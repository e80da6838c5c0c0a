import {
  type Event,
  type EventSink,
  type Outcome,
  type ToolCall,
  type ToolResult,
  transcriptText,
} from "../../core/event.js";
import { toJsonText } from "../../core/json.js";
import { shorten } from "../../privacy/gate.js";
import { describeSideEvent, type SideEvent } from "../../story/side-events.js";
import { isoTime } from "../../util/format.js";
import { Latest } from "../../util/latest.js";
import { shownOutcome } from "../../work/failure.js";

const ARGUMENTS_MAX_BYTES = 80;

/** Entries are counted from 1, and both ends are included. */
export type EntryRange = { last: number } | { from: number; to: number };

export interface CallPreview {
  name: string;
  arg_preview?: string;
  /** All the arguments, if the whole text is asked for. */
  arguments?: string;
  is_result?: boolean;
  nested?: boolean;
}

export interface ResultPreview {
  name: string;
  content_preview?: string;
  is_error?: boolean;
  outcome: Outcome;
  exit_code?: number;
  truncated?: boolean;
  nested?: boolean;
}

export interface Entry {
  index: number;
  kind: string;
  role?: string;
  time: string | null;
  steering_kind?: string;
  text?: string;
  /** What the agent said through its result tool. */
  answer?: string;
  tool_calls?: CallPreview[];
  tool_results?: ResultPreview[];
  events?: SideEvent[];
}

const preview = (text: string, head: number): string | undefined => shorten(text, { head, inBytes: true }) || undefined;

function callPreview(call: ToolCall, textMax: number): CallPreview {
  const spelled = call.rawInput ?? (typeof call.input === "string" ? call.input : toJsonText(call.input));
  return {
    name: call.name,
    arg_preview: preview(spelled.trim(), ARGUMENTS_MAX_BYTES),
    arguments: textMax === Infinity ? spelled : undefined,
    is_result: call.action.type === "answer" || undefined,
    nested: call.nested || undefined,
  };
}

function resultPreview(result: ToolResult, textMax: number): ResultPreview {
  return {
    name: result.name,
    content_preview: preview(result.text, textMax),
    is_error: result.isError || undefined,
    outcome: shownOutcome(result),
    exit_code: result.exitCode,
    truncated: result.truncated || undefined,
    nested: result.call?.nested || undefined,
  };
}

function entryOf(events: Event[], textMax: number): Entry {
  const entry = events.find((event) => event.kind === "entry");
  const [texts, answers]: [string[], string[]] = [[], []];
  const [calls, results, sideEvents]: [CallPreview[], ResultPreview[], SideEvent[]] = [[], [], []];
  for (const event of events) {
    // Words that the log has only in its queue come within another speaker's entry, and are shown beside it.
    const text = event.kind === "user_input" && entry?.label !== "USER_INPUT" ? undefined : transcriptText(event);
    if (event.kind === "tool_call") calls.push(callPreview(event, textMax));
    else if (event.kind === "tool_result") results.push(resultPreview(event, textMax));
    else if (text !== undefined) (event.kind === "assistant_text" && event.viaTool ? answers : texts).push(text);
    else {
      const description = describeSideEvent(event);
      if (description) sideEvents.push({ kind: event.kind, description: preview(description, textMax + 200) ?? "" });
    }
  }
  const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  return {
    index: entry?.at.entry ?? 0,
    kind: entry?.loggedAs ?? entry?.label ?? "",
    role: entry?.role || undefined,
    time: isoTime(entry?.at.time),
    steering_kind: events.find((event) => event.kind === "notice")?.steering,
    text: preview(texts.join("\n").trim(), textMax),
    answer: preview(answers.join("\n").trim(), textMax),
    tool_calls: unlessEmpty(calls),
    tool_results: unlessEmpty(results),
    events: unlessEmpty(sideEvents),
  };
}

/** Collects the entries in a range, and holds no others. What precedes the first entry is shown with it. */
export function entryCollector(
  range: EntryRange,
  textMax: number,
): { sink: EventSink; finish(): { total: number; entries: Entry[] } } {
  const { from, to } = "last" in range ? { from: 1, to: Infinity } : range;
  // With `last:N` most entries are discarded, so redacting and cutting wait until the end.
  const tail = "last" in range ? new Latest<Event[]>(range.last) : undefined;
  const entries: Entry[] = [];
  let events: Event[] = [];
  let total = 0;
  const isWanted = (): boolean => Math.max(total, 1) >= from && total <= to;

  function closeEntry(): void {
    if (tail) tail.add(events);
    else if (isWanted()) entries.push(entryOf(events, textMax));
    events = [];
  }

  return {
    sink(event) {
      if (event.kind === "entry" && total > 0) closeEntry();
      if (event.kind === "entry") total++;
      if (isWanted()) events.push(event);
    },
    finish() {
      if (total > 0) closeEntry();
      return { total, entries: tail ? tail.last().map((entry) => entryOf(entry, textMax)) : entries };
    },
  };
}
