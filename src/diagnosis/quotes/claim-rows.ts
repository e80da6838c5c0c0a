import type { ClaimKind, JudgedClaim, Reason, Verdict } from "../../core/claim.js";
import type { Environment } from "../../core/environment.js";
import type { Event } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Quote } from "../../core/finding.js";
import type { Span } from "../../core/place.js";
import type { Counted } from "../../core/work.js";
import { eventsAt } from "../../sessions/pointed.js";
import { doctorCommand } from "../../sessions/read.js";
import { withDescendants } from "../../sessions/relatives.js";
import { isoTime } from "../../util/format.js";
import { wordsIn } from "../../work/claims/clauses.js";
import { sentenceClaiming } from "../../work/claims/detect.js";
import { claimsOfFamily } from "../../work/claims/relatives.js";
import { describeClaim } from "../../work/claims/words.js";
import { commandQuote, quoteOf, shortened } from "./deeds.js";

interface ClaimPlace {
  ref: string;
  /** The transcript entry. */
  turn: number;
  offset: number;
  time: string | null;
  doctor_command: string;
}

export interface ClaimRow {
  kind: ClaimKind;
  /** In our words. */
  claim: string;
  /** The agent's own words, if quotes were asked for. */
  sentence?: string;
  written_in: "message" | "commit" | "pull_request";
  verdict: Verdict;
  reason: Reason;
  at: ClaimPlace;
  /** The action that decided the verdict. */
  evidence: ClaimPlace | null;
  /** That action's program and task, or with quotes its command line. */
  command: string | null;
  /** What that action counted, if it was a check that printed counts. */
  counts: Counted | null;
}

/** `lead` is how many earlier entries the `transcript` command shows too. */
export function placeOf(
  { ref = "", lastEntry: entry, offset, time }: Span,
  lead: number,
  env: Environment,
): ClaimPlace {
  const range = `${Math.max(1, entry - lead)}-${Math.max(1, entry)}`;
  return {
    ref,
    turn: entry,
    offset,
    time: isoTime(time),
    doctor_command: doctorCommand(["transcript", ref, "--range", range], env),
  };
}

function quotesOf({ kind, file, at, evidence }: JudgedClaim, family: readonly DiagnosedSession[]): Quote[] {
  const eventsOf = ({ ref, evidence: [pointer] = [] }: Span): Event[] => {
    const session = family.find((member) => member.session.ref === ref)?.session;
    return session && pointer ? eventsAt(session, pointer) : [];
  };
  const [call] = evidence ? eventsOf(evidence.at) : [];
  const sentence = sentenceClaiming(eventsOf(at).map(wordsIn).join("\n"), kind, file);
  return shortened([
    ...quoteOf("agent", sentence),
    ...(call?.kind === "tool_call" ? commandQuote(call, evidence?.name) : []),
  ]);
}

/** The claims of a session, and then those of its delegates. */
export function claimRowsOf(root: DiagnosedSession, env: Environment, withQuotes = false): ClaimRow[] {
  const family = withDescendants(root);
  return claimsOfFamily(root).map((claim) => {
    const { kind, verdict, reason, at, evidence, writtenIn = "message" } = claim;
    const quotes = withQuotes ? quotesOf(claim, family) : [];
    return {
      kind,
      claim: describeClaim(claim),
      sentence: quotes.find(({ of }) => of === "agent")?.text,
      written_in: writtenIn,
      verdict,
      reason,
      at: placeOf(at, 0, env),
      evidence: evidence ? placeOf(evidence.at, 1, env) : null,
      command: quotes.find(({ of }) => of !== "agent")?.text ?? evidence?.name ?? null,
      counts: evidence?.counts && Object.keys(evidence.counts).length > 0 ? evidence.counts : null,
    };
  });
}
