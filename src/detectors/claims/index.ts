import type { Detector } from "../../core/detector.js";
import type { Position } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import type { Effect } from "../kit/effect.js";
import { effectsOf, effectsOfCommand } from "../kit/effects.js";
import { describeClaim, type JudgedClaim } from "./claim.js";
import { detectClaims } from "./detect.js";
import { type EffectLog, effectsIn, record } from "./effect-log.js";
import { claimId } from "./id.js";
import { judge } from "./judge.js";
import { NAME, notesOf, packNotes } from "./notes.js";
import { quoteClaim } from "./quote.js";
import { claimsOf } from "./relatives.js";

const CLAIM = incidentKind(
  "claim",
  {
    kind: ["tests", "tests, build, lint, typecheck, commit, push or file"],
    subject: ["the tests pass", "what was claimed, in our words"],
    verdict: ["contradicted", "contradicted or unverified"],
    reason: ["failed", "failed, absent, stale, hidden or indirect"],
    evidence_entry: [4, "the transcript entry of the action, if it is in this session"],
    ended_work: [true, "nothing later in the session made it true"],
  },
  { needsFamily: true, quote: quoteClaim },
);

const PASTED_RESULT = /\b\d+ (?:passed|passing)\b/;
/** How far before a claim the transcript is shown, if no action is in evidence. */
const CONTEXT_ENTRIES = 8;

interface State {
  log: EffectLog;
  claims: JudgedClaim[];
  /** What each background command will have done, by how it ends. */
  jobs: Map<string, Record<"completed" | "failed" | "other", Effect[]>>;
  sawInput: boolean;
}

function add({ log }: State, effects: readonly Effect[], { entry, offset, time }: Position): void {
  for (const { kind, result, file, change } of effects)
    record(log, { kind, result, file, change, entry, offset, time });
}

function doubtsAbout(claims: readonly JudgedClaim[], sessionId: string): Incident[] {
  return claims.flatMap((claim) => {
    const { kind, verdict, reason, evidence, at } = claim;
    if (verdict === "supported") return [];
    const entry = evidence && !evidence.ref ? evidence.entry : null;
    const subject = describeClaim(claim);
    const firstEntry = Math.max(1, entry === null ? at.entry - CONTEXT_ENTRIES : entry - 1);
    return CLAIM.create(
      { kind, subject, verdict, reason, evidence_entry: entry, ended_work: !claim.mended },
      { firstEntry, lastEntry: at.entry, offset: at.offset, time: at.time },
      { identity: `${claimId(claim)} ${evidence?.time ?? at.time ?? sessionId}` },
    );
  });
}

/** What the assistant said it had done, held against what had been done by then. */
export const claims: Detector<State> = {
  name: NAME,
  incidents: [CLAIM],
  fold: {
    start: () => ({ log: { latest: new Map(), count: 0 }, claims: [], jobs: new Map(), sawInput: false }),
    on: {
      tool_result: (state, result) => add(state, effectsOf(result), result.at),
      user_shell: (state, { at, command }) => add(state, effectsOfCommand(command, "unknown", ""), at),
      job_start({ jobs }, { jobId, command }) {
        if (!command) return;
        jobs.set(jobId, {
          completed: effectsOfCommand(command, "ok", ""),
          failed: effectsOfCommand(command, "error", ""),
          other: effectsOfCommand(command, "unknown", ""),
        });
      },
      job_end(state, { at, jobId, status }) {
        add(state, state.jobs.get(jobId)?.[status === "completed" || status === "failed" ? status : "other"] ?? [], at);
        state.jobs.delete(jobId);
      },
      user_input(state, { at, text }) {
        state.sawInput = true;
        const told = [
          ...(PASTED_RESULT.test(text) ? [{ kind: "tests", file: undefined } as const] : []),
          ...detectClaims(text),
        ];
        add(
          state,
          told.map(({ kind, file }) => ({ kind, file, result: "unknown" })),
          at,
        );
      },
      // A log that opens with a summary continues work that it does not hold.
      compaction(state, { at }) {
        if (!state.sawInput) add(state, [{ kind: "opaque", result: "unknown" }], at);
      },
      assistant_text(state, { at: { entry, offset, time }, text }) {
        for (const claim of detectClaims(text))
          state.claims.push(
            Object.assign(claim, judge(claim, effectsIn(state.log, claim)), { at: { entry, offset, time } }),
          );
      },
    },
    finish({ claims: made, log }) {
      const doubtful = made.filter(({ verdict }) => verdict !== "supported");
      for (const claim of doubtful) claim.mended = judge(claim, effectsIn(log, claim)).verdict === "supported";
      // The latest is enough to have the family read. `derive` works them all out from the notes.
      return doubtsAbout(doubtful.slice(-1), "");
    },
  },
  notes: (state) => packNotes(state.claims, effectsIn(state.log)),
  derive(found, member) {
    if (found.length === 0) return [];
    const doubtful = notesOf(member).claims.filter(({ verdict }) => verdict !== "supported");
    return doubtsAbout(claimsOf(member, doubtful), member.session.id);
  },
};
