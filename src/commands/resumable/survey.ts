import type { Counts, Coverage } from "../../core/coverage.js";
import type { Event } from "../../core/event.js";
import type { History, MendListener } from "../../core/history.js";
import type { Session } from "../../core/session.js";
import { readSession } from "../../sessions/read.js";
import { addTo, countsOf, newTally } from "../../util/tally.js";
import { Occurrences, PROBLEMS, type ProblemKind } from "./problems.js";

/** What the log itself holds against a resume. */
export interface LogSurvey {
  problems: Occurrences<ProblemKind>;
  /** Null where the agent's stored conversation is not examined record by record. */
  bytesByKind: Counts | null;
  coverage: Coverage;
}

/** Follows what is still true at the end of the log: refusals since the last answer, and calls since the last compaction. */
class Standing {
  refusals: { kind: "history_rejected" | "context_overflow"; seq: number }[] = [];
  orphans: number[] = [];
  readonly openCalls = new Map<string, number>();
  readonly faults: { kind: "legacy_state" | "missing_base"; seq: number }[] = [];

  add(event: Event): void {
    const { seq } = event.at;
    if (event.kind === "model_attempt" && !event.sideWork) {
      if (!event.error) this.refusals = [];
      else if (event.error.class === "history" && event.final) this.refusals.push({ kind: "history_rejected", seq });
      else if (event.error.class === "context_overflow") this.refusals.push({ kind: "context_overflow", seq });
    } else if (event.kind === "tool_call" && !event.nested) this.openCalls.set(event.id, seq);
    else if (event.kind === "tool_result" && !this.openCalls.delete(event.callId) && !event.call)
      this.orphans.push(seq);
    else if (event.kind === "state_fault" && (event.fault === "legacy_state" || event.fault === "missing_base"))
      this.faults.push({ kind: event.fault, seq });
    else if (event.kind === "compaction") {
      this.openCalls.clear();
      this.orphans = [];
      this.refusals = [];
    }
  }
}

export function noteBrokenLines(
  coverage: Coverage,
  into: Pick<Occurrences<"corrupt_line" | "torn_line">, "add">,
): void {
  for (const { line } of coverage.corrupt_lines) into.add("corrupt_line", line);
  const unlisted = coverage.corrupt_count - coverage.corrupt_lines.length;
  if (unlisted > 0) into.add("corrupt_line", undefined, unlisted);
  if (coverage.torn_tail) into.add("torn_line");
}

export function surveyLog(session: Session, history: History | undefined): LogSurvey {
  const problems = new Occurrences<ProblemKind>();
  const standing = new Standing();
  const coverage = readSession(session, (event) => standing.add(event));
  for (const { kind, seq } of standing.refusals) problems.add(kind, seq);
  noteBrokenLines(coverage, problems);
  if (!history) {
    for (const { kind, seq } of standing.faults) problems.add(kind, seq);
    for (const seq of standing.openCalls.values()) problems.add("unanswered_call", seq);
    for (const seq of standing.orphans) problems.add("orphan_result", seq);
    return { problems, bytesByKind: null, coverage };
  }
  const bytes = newTally();
  const listener: MendListener = {
    changed: (what, line) => what in PROBLEMS && problems.add(what as ProblemKind, line),
    measured: (kind, count) => addTo(bytes, kind, count),
  };
  history.mend(session, { id: session.id, rejected: false, shorten: false }, listener);
  return { problems, bytesByKind: countsOf(bytes), coverage };
}
