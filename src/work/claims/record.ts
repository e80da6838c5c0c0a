import type { Claim, JudgedClaim, Proof } from "../../core/claim.js";
import type { Event } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { pointerAt, spanAt, spanOf } from "../../core/place.js";
import type { WorkEvent } from "../../core/work.js";
import { isProduct, keyOfEnd } from "../paths.js";
import { detectClaims } from "./detect.js";
import { changesProduct, judge } from "./judge.js";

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
}

const ANY_FILE = "any file";
const ANY_PRODUCT = "any product";
const FILE_BEFORE_COMMIT = "file before commit";

export const newClaimBook = (): ClaimBook => ({
  claims: [],
  latest: new Map(),
  ofFile: new Map(),
  count: 0,
  sawPrompt: false,
});

/** The sorts that a proof is of. A change of a file is of two, if the file is part of the product. */
export function sortsOf(proof: Proof): string[] {
  if (!proof.file) return [`${proof.kind} ${proof.result}`];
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

function proofOf(deed: WorkEvent): Omit<Proof, "at"> | undefined {
  switch (deed.kind) {
    case "change": {
      const { file, result, change } = deed;
      if (!file) return { kind: "files", result };
      const { name, key, role } = file;
      return {
        kind: "file",
        result,
        file: { name, key: keyOfEnd(key), isProduct: isProduct(role), deleted: change === "delete" },
      };
    }
    case "check": {
      const { id, result, source, leavesFailing } = deed;
      if (id.kind === "all") return { kind: "other", result };
      if (source === "prompt") return result === "passed" ? { kind: id.kind, result: "unknown" } : undefined;
      return { kind: id.kind, result: leavesFailing ? "partial" : result };
    }
    case "act":
      return deed.act === "commit" || deed.act === "push" ? { kind: deed.act, result: deed.result } : undefined;
    case "other_step":
      if (deed.does === "delegates") return undefined;
      return { kind: deed.does === "reads_git" ? "git" : "other", result: deed.result };
    default:
      return undefined;
  }
}

export function recordDeed(book: ClaimBook, deed: WorkEvent): void {
  const proof = proofOf(deed);
  if (!proof || !("from" in deed)) return;
  const { at, from, callId } = deed;
  const span = callId ? spanOf(at, at, pointerAt("tool_call", from, callId)) : spanOf(at);
  add(book, { kind: proof.kind, result: proof.result, file: proof.file, at: span });
}

export function recordEvent(book: ClaimBook, event: Event, tell: (event: WorkEvent) => void): void {
  if (event.kind === "user_input") {
    book.sawPrompt = true;
    // The agent may repeat what the user has told it.
    for (const { kind, file: name, fileKey: key = "" } of detectClaims(event.text)) {
      const file = name === undefined ? undefined : { name, key, isProduct: false, deleted: false };
      add(book, { kind, file, result: "unknown", at: spanOf(event.at) });
    }
  } else if (event.kind === "compaction" && !book.sawPrompt) {
    // A log that opens with a summary continues work that it does not hold.
    add(book, { kind: "other", result: "unknown", at: spanOf(event.at) });
  } else if (event.kind === "assistant_text")
    for (const said of detectClaims(event.text)) {
      const claim = Object.assign(said, judge(said, proofsIn(book, said)), { at: spanAt(event) });
      book.claims.push(claim.verdict === "supported" ? JSON.stringify(claim) : claim);
      tell({ kind: "claim", at: event.at, claim });
    }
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
  name?: string,
  key?: string,
  isProduct?: boolean,
  deleted?: boolean,
];

/** As JSON, since most runs never look at it and a string loads at once. */
export function finishClaims(book = newClaimBook()): string {
  const claims = book.claims.map((claim) =>
    typeof claim === "string"
      ? claim
      : JSON.stringify({ ...claim, mended: judge(claim, proofsIn(book, claim)).verdict === "supported" }),
  );
  const rows = proofsIn(book).map(({ kind, result, at, file }): Row => {
    const { lastEntry, offset, time } = at;
    return file
      ? [kind, result, lastEntry, offset, time, file.name, file.key, file.isProduct, file.deleted]
      : [kind, result, lastEntry, offset, time];
  });
  return `{"claims":[${claims.join(",")}],"rows":${JSON.stringify(rows)}}`;
}

/** A session's claims as it alone shows them. */
export const ownClaimsOf = ({ facts }: DiagnosedSession): JudgedClaim[] => JSON.parse(facts.claims).claims;

/** The proofs on which a relative's claim can rest. */
export function proofsOf({ session: { ref }, facts }: DiagnosedSession): Proof[] {
  const { rows }: { rows: Row[] } = JSON.parse(facts.claims);
  return rows.map(([kind, result, entry, offset, time, name, key = "", isProduct = false, deleted = false]) => ({
    kind,
    result,
    at: { firstEntry: entry, lastEntry: entry, offset, time, ref },
    file: name === undefined ? undefined : { name, key, isProduct, deleted },
  }));
}
