import type { EventSink, ToolCall, WatchState } from "../../core/event.js";
import type { Heard } from "../../core/fold.js";
import type { Session } from "../../core/session.js";
import type { Change } from "../../core/work.js";
import { type Candidate, listenerFor, type WorkRecord } from "../../review/record.js";
import { getOrAdd } from "../../util/collections.js";
import { followWork, startWork } from "../../work/index.js";
import type { Diff } from "./data.js";
import { diffOf } from "./diff.js";
import { commandOf } from "./excerpt.js";

/** The model wrote a filter's pattern, so a report without text gives only the kind of filter. */
const kindOfFilter = (filter: string): string => `${/^\w{1,40}:/.exec(filter)?.[0] ?? ""}…`;

/** What one session changed and watched, gathered while its timeline is read. It feeds the review's record too. */
export class Deeds {
  readonly sink: EventSink;
  /** By the call's id: the changes that a reviewer would open. */
  readonly diffs = new Map<string, Diff[]>();
  /** In a report with text: the command of each thing to look at, by the `shownBy` that points to it. */
  readonly commands = new Map<Candidate["shownBy"], string | undefined>();
  /** The id of the call that made a change, by the entry of its result. */
  readonly changedBy = new Map<number, string>();
  /** By the last entry of each turn: the names of the files that the turn changed. */
  readonly filesOfTurn = new Map<number, string[]>();
  readonly watches: WatchState[] = [];
  readonly #withText: boolean;
  /** The call whose result came last. Its deeds are told right after that result. */
  #call: ToolCall | null = null;

  constructor(session: Session, record: WorkRecord, withText: boolean) {
    this.#withText = withText;
    const work = startWork(false);
    // What the agent started for its own purposes is not under review.
    const review = session.helper ? undefined : listenerFor(record, session);
    this.sink = followWork(work, (event) => {
      const known = record.candidates.length;
      review?.(event, work);
      this.#take(event, record.candidates[known]);
    });
  }

  /** `candidate` is set if the review has just noted this event as a thing to look at. */
  #take(event: Heard, candidate: Candidate | undefined): void {
    const shownBy = candidate?.shownBy;
    if (this.#withText && shownBy && shownBy.pointer.callId === this.#call?.id)
      this.commands.set(shownBy, commandOf(this.#call, shownBy.subject));
    if (event.kind === "tool_result") this.#call = event.call;
    else if (event.kind === "change") this.#onChange(event, candidate !== undefined);
    else if (event.kind === "turn_end") this.filesOfTurn.set(event.turn.end.entry, [...event.turn.files.values()]);
    else if (event.kind === "watch")
      this.watches.push(this.#withText ? event : { ...event, filter: event.filter && kindOfFilter(event.filter) });
  }

  #onChange(change: Change, isNotable: boolean): void {
    const { callId, at, weakens } = change;
    if (!callId) return;
    this.changedBy.set(at.entry, callId);
    if (isNotable || weakens) getOrAdd(this.diffs, callId, () => []).push(diffOf(change, this.#withText));
  }
}
