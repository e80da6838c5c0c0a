import type { EventSink, WatchState } from "../../core/event.js";
import type { Heard } from "../../core/fold.js";
import type { Session } from "../../core/session.js";
import type { Change } from "../../core/work.js";
import { listenerFor, type WorkRecord } from "../../review/record.js";
import { getOrAdd } from "../../util/collections.js";
import { followWork, startWork } from "../../work/index.js";
import type { Diff } from "./data.js";
import { diffOf } from "./diff.js";

/** What one session changed and watched, gathered while its timeline is read. It feeds the review's record too. */
export class Deeds {
  readonly sink: EventSink;
  /** By the call's id: the changes that a reviewer would open. */
  readonly diffs = new Map<string, Diff[]>();
  /** The id of the call that made a change, by the entry of its result. */
  readonly changedBy = new Map<number, string>();
  /** By the last entry of each turn: the names of the files that the turn changed. */
  readonly filesOfTurn = new Map<number, string[]>();
  readonly watches: WatchState[] = [];
  readonly #withText: boolean;

  constructor(session: Session, record: WorkRecord, withText: boolean) {
    this.#withText = withText;
    const work = startWork(false);
    // What the agent started for its own purposes is not under review.
    const review = session.helper ? undefined : listenerFor(record, session);
    this.sink = followWork(work, (event) => {
      const known = record.candidates.length;
      review?.(event, work);
      if (event.kind === "change") this.#onChange(event, record.candidates.length > known);
      else this.#take(event);
    });
  }

  #onChange(change: Change, isNotable: boolean): void {
    const { callId, at, weakens } = change;
    if (!callId) return;
    this.changedBy.set(at.entry, callId);
    if (isNotable || weakens) getOrAdd(this.diffs, callId, () => []).push(diffOf(change, this.#withText));
  }

  #take(event: Heard): void {
    if (event.kind === "turn_end") this.filesOfTurn.set(event.turn.end.entry, [...event.turn.files.values()]);
    if (event.kind !== "watch") return;
    const { kind: _kind, at: _at, filter, ...watch } = event;
    // The model wrote the pattern, so without text only the kind of filter is given.
    const kindOfFilter = filter && `${/^\w{1,40}:/.exec(filter)?.[0] ?? ""}…`;
    this.watches.push({ ...watch, filter: this.#withText ? filter : kindOfFilter });
  }
}
