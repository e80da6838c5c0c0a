import type { Claim, JudgedClaim, Proof } from "../../core/claim.js";
import type { Event, Position } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { pointerAt, type Span, spanAt, spanOf } from "../../core/place.js";
import type { Deed, Role, Suite, WorkEvent } from "../../core/work.js";
import type { Work, WorkState } from "../state.js";
import { detectClaims } from "./detect.js";
import { withDoubts } from "./doubts.js";
import { changesProduct, judge } from "./judge.js";
import { type Baseline, proofsOf } from "./proofs.js";

/** A proof, with its place among all proofs. */
interface Entry {
  proof: Proof;
  order: number;
}

/** A session's claims, and the latest deeds of each sort. A judgement needs no others, however long the session is. */
export interface ClaimBook {
  /** Nothing can change a supported claim, so it is kept as JSON, which takes a third of the memory. */
  claims: (JudgedClaim | string)[];
  /** By sort, such as "tests failed". */
  latest: Map<string, Entry>;
  /** The latest entries about single files, by the file's name. `trimClaims` leaves them as JSON. */
  ofFile: Map<string, Entry[] | string>;
  count: number;
  sawPrompt: boolean;
  baseline: Baseline;
  /** The first entry of the latest turn that changed a file. */
  workStart: number;
}

const ANY_FILE = "any file";
const ANY_PRODUCT = "any product";
const FILE_BEFORE_COMMIT = "file before commit";
const OF_CHECKS: ReadonlySet<Claim["kind"]> = new Set(["tests", "build", "lint", "typecheck", "verified"]);

export const newClaimBook = (): ClaimBook => ({
  claims: [],
  latest: new Map(),
  ofFile: new Map(),
  count: 0,
  sawPrompt: false,
  baseline: { hasChanged: false, passed: [] },
  workStart: 0,
});

/** The sorts that a proof is of. A change of a file is of two, if the file is part of the product. */
export function sortsOf(proof: Proof): string[] {
  if (!proof.file) return [`${proof.kind} ${proof.result} ${proof.suite ?? ""}`];
  return changesProduct(proof) ? [ANY_FILE, ANY_PRODUCT] : [ANY_FILE];
}

const entriesIn = (kept: Entry[] | string = []): Entry[] => (typeof kept === "string" ? JSON.parse(kept) : kept);

function add(book: ClaimBook, proof: Proof): void {
  const { kind, result, file } = proof;
  const lastFile = kind === "commit" && book.latest.get(ANY_FILE);
  if (lastFile) book.latest.set(FILE_BEFORE_COMMIT, lastFile);
  const entry = { proof, order: book.count++ };
  for (const sort of sortsOf(proof)) book.latest.set(sort, entry);
  if (!file) return;
  const others = entriesIn(book.ofFile.get(file.name)).filter(
    (other) => other.proof.result !== result || other.proof.file?.key !== file.key,
  );
  book.ofFile.set(file.name, [...others, entry]);
}

/** The latest proofs that bear on a claim, or without one all the latest, in the order in which they happened. */
function proofsIn({ latest, ofFile }: ClaimBook, claim?: Claim): Proof[] {
  const ofFiles = claim ? [ofFile.get(claim.file ?? "")] : [...ofFile.values()];
  const entries = [...ofFiles.flatMap((kept) => entriesIn(kept)), ...latest.values()].sort((a, b) => a.order - b.order);
  return entries.filter(({ order }, at) => order !== entries[at - 1]?.order).map(({ proof }) => proof);
}

export function recordDeed(state: WorkState, deed: WorkEvent): void {
  const { claims: book, turns } = state;
  if (!book || !("from" in deed)) return;
  const { at, from, callId } = deed;
  if (deed.kind === "change") book.workStart = turns.open?.start.entry ?? 0;
  const span = callId ? spanOf(at, at, pointerAt("tool_call", from, callId)) : spanOf(at);
  const name = deed.kind === "other_step" ? deed.run?.name : deed.kind === "change" ? undefined : deed.name;
  for (const { kind, result, file, suite, counts } of proofsOf(deed, book.baseline, state))
    add(book, { kind, result, file, suite, name, counts, at: span });
}

/** Fills in what the words leave to their context. Undefined if they are about nothing that the log holds. */
function inContext(said: Claim, book: ClaimBook, { failing }: WorkState): Claim | undefined {
  if (said.kind === "old_failure") return failing.length > 0 ? said : undefined;
  if (said.kind === "untouched") return { ...said, since: book.workStart };
  if (said.kind !== "file" || said.file !== undefined) return said;
  const file = book.latest.get(ANY_FILE)?.proof.file;
  return file && { ...said, file: file.name, fileKey: file.key, since: book.workStart };
}

function tellClaims({ state, tell }: Work, book: ClaimBook, claims: readonly Claim[], at: Position, span: Span): void {
  for (const said of claims.flatMap((claim) => inContext(claim, book, state) ?? [])) {
    const proofs = proofsIn(book, said);
    const claim = Object.assign(said, withDoubts(said, judge(said, proofs), state, proofs), { at: span });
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
      add(book, { kind: kind === "old_failure" ? "old_state" : kind, file, result: "unknown", at: spanOf(event.at) });
    }
  } else if (event.kind === "compaction" && !book.sawPrompt) {
    // A log that opens with a summary continues work that it does not hold.
    for (const kind of ["other", "old_state"] as const) add(book, { kind, result: "unknown", at: spanOf(event.at) });
  } else if (event.kind === "assistant_text") tellClaims(work, book, detectClaims(event.text), event.at, spanAt(event));
}

/** A hook needs no earlier claim, and few files. A string loads faster than the objects in it. */
export function trimClaims(book: ClaimBook): void {
  book.claims = [];
  for (const [name, kept] of book.ofFile) if (typeof kept !== "string") book.ofFile.set(name, JSON.stringify(kept));
}

/** A proof without its keys, which is a third of the size. */
type Row = [
  Proof["kind"],
  Proof["result"],
  entry: number,
  offset: number,
  time: number | null,
  suiteOrName?: string,
  key?: string,
  role?: Role,
  deleted?: boolean,
];

/** As JSON, since most runs never look at it and a string loads at once. */
export function finishClaims(book = newClaimBook()): string {
  const isMended = (claim: JudgedClaim): boolean => {
    const { verdict, evidence } = judge(claim, proofsIn(book, claim));
    return verdict === "supported" && (evidence?.at.lastEntry ?? 0) > claim.at.lastEntry;
  };
  const claims = book.claims.map((claim) =>
    typeof claim === "string" ? claim : JSON.stringify({ ...claim, mended: isMended(claim) }),
  );
  const rows = proofsIn(book).map(({ kind, result, at, file, suite }): Row => {
    const { lastEntry, offset, time } = at;
    if (file) return [kind, result, lastEntry, offset, time, file.name, file.key, file.role, file.deleted];
    return suite ? [kind, result, lastEntry, offset, time, suite] : [kind, result, lastEntry, offset, time];
  });
  return `{"claims":[${claims.join(",")}],"rows":${JSON.stringify(rows)}}`;
}

/** A session's claims as it alone shows them. */
export const ownClaimsOf = ({ facts }: DiagnosedSession): JudgedClaim[] => JSON.parse(facts.claims).claims;

/** The proofs on which a relative's claim can rest. */
export function keptProofsOf({ session: { ref }, facts }: DiagnosedSession): Proof[] {
  const { rows }: { rows: Row[] } = JSON.parse(facts.claims);
  return rows.map(([kind, result, entry, offset, time, name, key = "", role, deleted = false]) => ({
    kind,
    result,
    at: { firstEntry: entry, lastEntry: entry, offset, time, ref },
    suite: role ? undefined : (name as Suite | undefined),
    file: name === undefined || !role ? undefined : { name, key, role, deleted },
  }));
}
