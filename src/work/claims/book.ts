import type { Claim, JudgedClaim, Proof } from "../../core/claim.js";
import { detailsOf } from "../../core/details.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Role, Suite } from "../../core/work.js";
import { changesProduct, judge } from "./judge.js";

/** A proof, with its place among all proofs. */
interface Entry {
  proof: Proof;
  order: number;
}

/** What tells a failure of the agent's making from an old one. */
export interface Baseline {
  hasChanged: boolean;
  /** The keys of the checks that have passed. */
  passed: string[];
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

export function addProof(book: ClaimBook, proof: Proof): void {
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
export function proofsIn({ latest, ofFile }: ClaimBook, claim?: Claim): Proof[] {
  const ofFiles = claim ? [ofFile.get(claim.file ?? "")] : [...ofFile.values()];
  const entries = [...ofFiles.flatMap((kept) => entriesIn(kept)), ...latest.values()].sort((a, b) => a.order - b.order);
  return entries.filter(({ order }, at) => order !== entries[at - 1]?.order).map(({ proof }) => proof);
}

export const lastFileIn = ({ latest }: ClaimBook): Proof["file"] => latest.get(ANY_FILE)?.proof.file;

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

/** As JSON, for the details of the facts. */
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
export const ownClaimsOf = ({ facts }: DiagnosedSession): JudgedClaim[] => JSON.parse(detailsOf(facts).claims).claims;

/** The proofs on which a relative's claim can rest. */
export function keptProofsOf({ session: { ref }, facts }: DiagnosedSession): Proof[] {
  const { rows }: { rows: Row[] } = JSON.parse(detailsOf(facts).claims);
  return rows.map(([kind, result, entry, offset, time, name, key = "", role, deleted = false]) => ({
    kind,
    result,
    at: { firstEntry: entry, lastEntry: entry, offset, time, ref },
    suite: role ? undefined : (name as Suite | undefined),
    file: name === undefined || !role ? undefined : { name, key, role, deleted },
  }));
}
