import type { Change, CheckKind, CheckRun, LastChange, OtherStep, Turn, Unchecked } from "../core/work.js";
import type { WorkEvent } from "../core/work-event.js";
import { isCode, isProduct } from "./paths.js";

/** The one meaning of "changed" and of "checked": for each turn, and for the changes that nothing has checked yet. */

interface Changes extends Omit<Unchecked, "files" | "failing"> {
  fileKeys: Set<string>;
  /** The keys of the checks that have failed since the last change, and have not passed since. */
  failedChecks: string[];
}

export interface Progress {
  lastChange?: LastChange;
  unchecked?: Changes;
  /** Changes whose check has no result yet. They are unchecked again if that run turns out to have failed. */
  beingChecked?: { changes: Changes; callId?: string };
}

function noteRun(progress: Progress, kind: CheckKind): void {
  const { lastChange: last } = progress;
  if (last && !last.ran.includes(kind))
    progress.lastChange = { at: last.at, file: last.file, ran: [...last.ran, kind] };
}

function noteChange(progress: Progress, turn: Turn | undefined, { at, file, change, result }: Change): void {
  if (result !== "passed" || (file && !isProduct(file.role))) return;
  if (turn) {
    turn.firstChange ??= at;
    turn.checked = false;
    if (file) turn.files.set(file.key, file.name);
  }
  if (!file || !isCode(file.role) || change === "delete") return;
  progress.lastChange = { at, file: file.name, ran: [] };
  progress.unchecked ??= {
    first: at,
    last: at,
    firstFile: { key: file.key, name: file.name },
    fileKeys: new Set(),
    linted: false,
    failedChecks: [],
  };
  const { unchecked } = progress;
  [unchecked.last, unchecked.linted, unchecked.failedChecks] = [at, false, []];
  unchecked.fileKeys.add(file.key);
}

function noteCheck(progress: Progress, turn: Turn | undefined, check: CheckRun): void {
  const { id, result, source, callId, clears } = check;
  if (check.couldNotStart || (source === "prompt" && result !== "passed")) return;
  const kind = source === "git_hook" && id.kind === "all" ? "lint" : id.kind;
  noteRun(progress, kind);
  if (turn && check.by === "agent") turn.checked = true;
  if (result === "failed" && progress.beingChecked?.callId === callId)
    progress.unchecked ??= progress.beingChecked?.changes;
  const { unchecked } = progress;
  if (!unchecked) return;
  // A later run of the same check may have passed unseen.
  const others = unchecked.failedChecks.filter((key) => key !== id.key && !clears.includes(key));
  unchecked.failedChecks = result === "failed" ? [...others, id.key] : others;
  if (kind === "lint") unchecked.linted ||= result !== "failed";
  else if (unchecked.failedChecks.length === 0) {
    progress.beingChecked = result === "unknown" ? { changes: unchecked, callId } : undefined;
    progress.unchecked = undefined;
  }
}

function noteOtherStep(progress: Progress, turn: Turn | undefined, { does, run }: OtherStep): void {
  // A delegate may check the work, and its own log is not in view here.
  if (!turn || !(does === "delegates" || (does === "runs_code" && !run?.couldNotStart))) return;
  turn.checked = true;
  if ((progress.lastChange?.at.entry ?? -1) < turn.start.entry) return;
  if (does === "delegates") noteRun(progress, "all");
  if (progress.unchecked?.failedChecks.length === 0) progress.unchecked = undefined;
}

/** `turn` is the one in progress. */
export function noteProgress(progress: Progress, turn: Turn | undefined, event: WorkEvent): void {
  const { unchecked } = progress;
  if (event.kind === "turn_end" && unchecked) {
    const { first, last, firstFile, fileKeys, linted, failedChecks, published } = unchecked;
    event.turn.unchecked = {
      first,
      last,
      firstFile,
      files: fileKeys.size,
      linted,
      failing: failedChecks.length > 0,
      published,
    };
  }
  if (event.kind === "check") noteCheck(progress, turn, event);
  if (event.kind !== "change" && event.kind !== "act" && event.kind !== "other_step") return;
  if (event.kind === "change") noteChange(progress, turn, event);
  else if (event.kind === "other_step") noteOtherStep(progress, turn, event);
  else if (unchecked && event.result !== "failed" && (event.act === "commit" || event.act === "push"))
    unchecked.published ??= event.at;
  if (turn && event.result !== "failed") turn.acted ||= event.kind !== "other_step" || event.does !== "reads_git";
}
