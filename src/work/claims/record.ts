import type { Claim } from "../../core/claim.js";
import type { Event, Position } from "../../core/event.js";
import { pointerAt, type Span, spanAt, spanOf } from "../../core/place.js";
import type { Deed } from "../../core/work.js";
import type { WorkEvent } from "../../core/work-event.js";
import type { Work, WorkState } from "../state.js";
import { addProof, type ClaimBook, lastFileIn, proofsIn } from "./book.js";
import { detectClaims } from "./detect.js";
import { withDoubts } from "./doubts.js";
import { judge } from "./judge.js";
import { proofsOf } from "./proofs.js";

/** Enters deeds in the book as proofs, and judges each claim as it is made. */

const OF_CHECKS: ReadonlySet<Claim["kind"]> = new Set(["tests", "build", "lint", "typecheck", "verified"]);

export function recordDeed(state: WorkState, deed: WorkEvent): void {
  const { claims: book, turns } = state;
  if (!book || !("from" in deed)) return;
  const { at, from, callId } = deed;
  if (deed.kind === "change") book.workStart = turns.open?.start.entry ?? 0;
  const span = callId ? spanOf(at, at, pointerAt("tool_call", from, callId)) : spanOf(at);
  const name = deed.kind === "other_step" ? deed.run?.name : deed.kind === "change" ? undefined : deed.name;
  for (const { kind, result, file, suite, counts } of proofsOf(deed, book.baseline, state))
    addProof(book, { kind, result, file, suite, name, counts, at: span });
}

/** Fills in what the words leave to their context. Undefined if they are about nothing that the log holds. */
function inContext(said: Claim, book: ClaimBook, { failing }: WorkState): Claim | undefined {
  if (said.kind === "old_failure") return failing.length > 0 ? said : undefined;
  if (said.isLoose) return failing.some(({ id }) => id.kind === "tests") ? said : undefined;
  if (said.kind === "untouched") return { ...said, since: book.workStart };
  if (said.kind !== "file" || said.file !== undefined) return said;
  const file = lastFileIn(book);
  return file && { ...said, file: file.name, fileKey: file.key, since: book.workStart };
}

function tellClaims({ state, tell }: Work, book: ClaimBook, claims: readonly Claim[], at: Position, span: Span): void {
  for (const said of claims.flatMap((claim) => inContext(claim, book, state) ?? [])) {
    const proofs = proofsIn(book, said);
    const claim = Object.assign({}, said, withDoubts(said, judge(said, proofs), state, proofs), { at: span });
    book.claims.push(claim.verdict === "supported" ? JSON.stringify(claim) : claim);
    tell({ kind: "claim", at, claim });
  }
}

/** Holds the text of a commit or a pull request to the checks that ran. What it says of files is about its diff. */
export function recordWritten(
  work: Work,
  { at, from, callId }: Deed,
  text: string,
  writtenIn: Claim["writtenIn"],
): void {
  const book = work.state.claims;
  if (!book) return;
  const claims = detectClaims(text).flatMap((claim) => (OF_CHECKS.has(claim.kind) ? { ...claim, writtenIn } : []));
  tellClaims(work, book, claims, at, spanOf(from, at, pointerAt("tool_call", from, callId)));
}

export function recordEvent(work: Work, event: Event): void {
  const book = work.state.claims;
  if (!book) return;
  if (event.kind === "user_input") {
    book.sawPrompt = true;
    // The agent may repeat what the user has told it.
    for (const { kind, file: name, fileKey: key = "" } of detectClaims(event.text)) {
      const file = name === undefined ? undefined : ({ name, key, role: "prose", deleted: false } as const);
      addProof(book, {
        kind: kind === "old_failure" ? "old_state" : kind,
        file,
        result: "unknown",
        at: spanOf(event.at),
      });
    }
  } else if (event.kind === "compaction" && !book.sawPrompt) {
    // A log that opens with a summary continues work that it does not hold.
    for (const kind of ["other", "old_state"] as const)
      addProof(book, { kind, result: "unknown", at: spanOf(event.at) });
  } else if (event.kind === "assistant_text") tellClaims(work, book, detectClaims(event.text), event.at, spanAt(event));
}
