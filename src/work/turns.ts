import type { Event, Position } from "../core/event.js";
import type { Turn, Unchecked, WorkEvent } from "../core/work.js";
import { isCode, isProduct } from "./paths.js";

/** Where turns start and end, and what each has changed and checked. Every `turn_start` gets one `turn_end`. */

type Emit = (event: WorkEvent) => void;

export interface Turns {
  count: number;
  /** The turn in progress. Its `end` is its latest event. */
  open?: Turn;
  /** The model has answered in it, or the log has marked its start. Until then, such a mark belongs to this turn. */
  hasBegun: boolean;
  unchecked?: Unchecked;
  /** Changes whose check has no result yet. They are unchecked again if that run turns out to have failed. */
  beingChecked?: { changes: Unchecked; callId?: string };
}

export const newTurns = (): Turns => ({ count: 0, hasBegun: false });

export function endTurn(turns: Turns, emit: Emit, ending: Partial<Turn>): void {
  const { open, unchecked } = turns;
  if (!open) return;
  turns.open = undefined;
  const turn = { ...open, ...ending, unchecked: unchecked && { ...unchecked, files: [...unchecked.files] } };
  emit({ kind: "turn_end", at: turn.end, turn });
}

function startTurn(turns: Turns, emit: Emit, at: Position): Turn {
  endTurn(turns, emit, { outcome: "abandoned" });
  const number = ++turns.count;
  emit({ kind: "turn_start", at, number });
  turns.hasBegun = false;
  turns.open = { number, runId: null, start: at, end: at, outcome: "open", files: [], checked: false, acted: false };
  return turns.open;
}

/** Called before the event is handed on, so a turn starts before its first event and ends before its `run_end`. */
export function followTurn(turns: Turns, event: Event, emit: Emit): void {
  const { at } = event;
  if (event.kind === "run_start") {
    if (!turns.open || turns.hasBegun) startTurn(turns, emit, at);
    if (turns.open) turns.open.runId = at.runId;
    turns.hasBegun = true;
  } else if (event.kind === "run_end") {
    const { outcome, durationMs } = event;
    // A turn is marked as abandoned when the session is next opened, which may be days later.
    endTurn(turns, emit, outcome === "abandoned" ? { outcome } : { outcome, durationMs, end: at });
  } else if (event.kind === "user_input" && !event.midTurn) (turns.open ?? startTurn(turns, emit, at)).prompt ??= at;
  else if (event.kind === "assistant_text" || event.kind === "tool_call") {
    // A log may start in the middle of a turn. Later words outside any turn are late records of the last one.
    const turn = turns.open ?? (turns.count === 0 ? startTurn(turns, emit, at) : undefined);
    turns.hasBegun = true;
    if (turn && (event.kind === "assistant_text" || event.action.type !== "answer"))
      turn.handover = event.kind === "assistant_text" ? at : undefined;
  }
  if (turns.open && event.kind !== "run_start" && event.kind !== "session_info") turns.open.end = at;
}

function addOnce<Item extends { key: string }>(items: Item[], item: Item): void {
  if (!items.some(({ key }) => key === item.key)) items.push(item);
}

function noteChange(turns: Turns, { at, file, change, result }: WorkEvent & { kind: "change" }): void {
  const { open } = turns;
  if (result !== "passed" || (file && !isProduct(file.role))) return;
  if (open) {
    open.firstChange ??= at;
    open.checked = false;
    if (file) addOnce(open.files, file);
  }
  if (!file || !isCode(file.role) || change === "delete") return;
  turns.unchecked ??= { first: at, last: at, files: [], linted: false, failing: false };
  Object.assign(turns.unchecked, { last: at, linted: false, failing: false });
  addOnce(turns.unchecked.files, file);
}

function noteCheck(turns: Turns, check: WorkEvent & { kind: "check" }): void {
  const { open, beingChecked } = turns;
  if (check.result === "failed" && beingChecked?.callId === check.callId) turns.unchecked ??= beingChecked?.changes;
  const { unchecked } = turns;
  if (check.couldNotStart || (check.source === "told" && check.result !== "passed")) return;
  if (open && check.by === "agent") open.checked = true;
  if (!unchecked) return;
  if (check.result === "failed" || check.leavesFailing) unchecked.failing = true;
  else if (check.id.kind === "lint" || (check.source === "git_hook" && check.id.kind === "all"))
    Object.assign(unchecked, { linted: true, failing: false });
  else {
    turns.beingChecked = check.result === "unknown" ? { changes: unchecked, callId: check.callId } : undefined;
    turns.unchecked = undefined;
  }
}

/** The one meaning of "changed" and of "checked". */
export function noteInTurn(turns: Turns, deed: WorkEvent): void {
  const { open, unchecked } = turns;
  if (deed.kind === "change") noteChange(turns, deed);
  else if (deed.kind === "check") noteCheck(turns, deed);
  else if (deed.kind === "act" && (deed.act === "commit" || deed.act === "push") && deed.result !== "failed") {
    if (unchecked) unchecked.published ??= deed.at;
  } else if (deed.kind === "other_step") {
    // A delegate may check the work, and its own log is not in view here.
    const ranCode = deed.does === "delegates" || (deed.does === "runs_code" && !deed.run?.couldNotStart);
    if (ranCode && open) open.checked = true;
    if (ranCode && open && unchecked && unchecked.last.entry >= open.start.entry) turns.unchecked = undefined;
  }
  const acts = deed.kind === "change" || deed.kind === "act" || deed.kind === "other_step";
  if (open && acts && deed.result !== "failed" && !(deed.kind === "other_step" && deed.does === "reads_git"))
    open.acted = true;
}
