import type { Counts, Coverage } from "../../core/coverage.js";
import type { Event, ProviderError } from "../../core/event.js";
import type { History, MendListener } from "../../core/history.js";
import { mayBeAboutContent, REFUSALS, wordingOf } from "../../core/refusals.js";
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
  /** The provider's latest error, if no request has worked since. */
  lastError?: ProviderError;
  /** The version and the provider that the session last ran with. */
  version?: string;
  provider?: string;
}

/** Follows what is still true at the end of the log: refusals since the last answer, and calls since the last compaction. */
class OpenAtEnd {
  refusals: { error: ProviderError; seq: number }[] = [];
  version?: string;
  provider?: string;
  orphans: number[] = [];
  readonly openCalls = new Map<string, number>();
  readonly faults: { kind: "legacy_state" | "missing_base"; seq: number }[] = [];

  add(event: Event): void {
    const { seq } = event.at;
    if (event.kind === "model_attempt" && !event.sideWork) {
      if (!event.error) this.refusals = [];
      else if (event.final && event.error.class !== "cancelled") this.refusals.push({ error: event.error, seq });
      this.provider = event.provider ?? this.provider;
    } else if (event.kind === "session_info") this.version = event.version ?? this.version;
    else if (event.kind === "tool_call" && !event.nested) this.openCalls.set(event.id, seq);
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

function noteRefusals({ refusals }: OpenAtEnd, problems: Occurrences<ProblemKind>): void {
  const unexplained = refusals.filter(
    ({ error }) => error.class !== "history" && REFUSALS.includes(error.class) && mayBeAboutContent(error),
  );
  const last = unexplained.at(-1);
  const alike = unexplained.filter(({ error }) => last && wordingOf(error) === wordingOf(last.error));
  if (alike.length > 1) for (const { seq } of alike) problems.add("refusal_repeats", seq);
  for (const { error, seq } of refusals) {
    if (error.class === "history") problems.add("history_rejected", seq);
    if (error.class === "context_overflow") problems.add("context_overflow", seq);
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
  const atEnd = new OpenAtEnd();
  const coverage = readSession(session, (event) => atEnd.add(event));
  const { version, provider, refusals } = atEnd;
  const known = { problems, coverage, version, provider, lastError: refusals.at(-1)?.error };
  noteRefusals(atEnd, problems);
  noteBrokenLines(coverage, problems);
  if (!history) {
    for (const { kind, seq } of atEnd.faults) problems.add(kind, seq);
    for (const seq of atEnd.openCalls.values()) problems.add("unanswered_call", seq);
    for (const seq of atEnd.orphans) problems.add("orphan_result", seq);
    return { ...known, bytesByKind: null };
  }
  const bytes = newTally();
  const listener: MendListener = {
    changed: (what, line) => what in PROBLEMS && problems.add(what as ProblemKind, line),
    measured: (kind, count) => addTo(bytes, kind, count),
  };
  history.mend(session, { id: session.id, rejected: false, shorten: false }, listener);
  return { ...known, bytesByKind: countsOf(bytes) };
}
