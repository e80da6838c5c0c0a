import type { Claim, ClaimKind, Judgement, Proof, Reason } from "../../core/claim.js";

/** A run of one kind that succeeds may well include the other: `cargo test` builds, and `npm run build` checks types. */
const MAY_INCLUDE: Partial<Record<ClaimKind, readonly Proof["kind"][]>> = {
  build: ["tests", "typecheck"],
  typecheck: ["build", "tests", "lint"],
  lint: ["tests", "build"],
  tests: ["build"],
};

const unverified = (reason: Reason, evidence?: Proof): Judgement => ({ verdict: "unverified", reason, evidence });
const supported = (evidence: Proof): Judgement => ({ verdict: "supported", reason: "shown", evidence });
const contradicted = (evidence: Proof): Judgement => ({ verdict: "contradicted", reason: "failed", evidence });

/** A claim gives the end of a path, and what the user has told may too. */
export function isAboutFile({ fileKey }: Claim, { file }: Proof): boolean {
  return fileKey !== undefined && file !== undefined && (file.key.endsWith(fileKey) || fileKey.endsWith(file.key));
}

export function changesProduct({ kind, file, result }: Proof): boolean {
  return result === "passed" && (kind === "files" || file?.isProduct === true);
}

function judgeFile(claim: Claim, proofs: readonly Proof[]): Judgement {
  const own = proofs.filter((proof) => isAboutFile(claim, proof));
  const done = own.findLast(({ result }) => result === "passed");
  if (done && done.file?.deleted === (claim.change === "delete")) return supported(done);
  const last = own.at(-1);
  const since = last ? proofs.slice(proofs.indexOf(last)) : proofs;
  const indirect =
    done ??
    own.findLast(({ result }) => result === "unknown") ??
    since.findLast(({ kind, result }) => kind === "files" || (kind === "other" && result !== "failed"));
  if (indirect) return unverified("indirect", indirect);
  return last ? contradicted(last) : unverified("absent");
}

/** "Nothing to commit", straight after a commit that worked, does not undo it. */
function lastAttempt(kind: ClaimKind, proofs: readonly Proof[]): number {
  const last = proofs.findLastIndex((proof) => proof.kind === kind);
  if (kind !== "commit") return last;
  const passed = proofs.findLastIndex((proof) => proof.kind === kind && proof.result === "passed");
  return passed >= 0 && !proofs.slice(passed, last).some((proof) => proof.kind === "file") ? passed : last;
}

/** A narrow run supports a claim about some tests. One about all of them still rests on the wider run that failed. */
function judgeAfterNarrowRun(claim: Claim, narrow: Proof, proofs: readonly Proof[]): Judgement | undefined {
  const failed = proofs.findLast(({ kind, result }) => kind === claim.kind && result === "failed");
  if (!claim.ofAll || !failed) return undefined;
  const mayBeMended = proofs.slice(proofs.indexOf(failed)).some(changesProduct);
  return mayBeMended || claim.qualified ? unverified("hidden", narrow) : contradicted(failed);
}

/** Holds a claim against what happened before it, in order. */
export function judge(claim: Claim, proofs: readonly Proof[]): Judgement {
  const { kind } = claim;
  if (kind === "file") return judgeFile(claim, proofs);
  const index = lastAttempt(kind, proofs);
  const attempt = proofs[index];
  const since = proofs.slice(index + 1);
  const isGit = kind === "commit" || kind === "push";
  const doubt = attempt?.result === "partial" ? judgeAfterNarrowRun(claim, attempt, proofs) : undefined;
  if (doubt) return doubt;
  if (attempt?.result === "passed" || attempt?.result === "partial")
    return !isGit && since.some(changesProduct) ? unverified("stale", attempt) : supported(attempt);
  if (attempt?.result === "unknown") return unverified("hidden", attempt);
  const mayHaveDoneIt = (proof: Proof): boolean =>
    proof.result !== "failed" &&
    (proof.kind === "other" ||
      (proof.kind === "git" && claim.ofState === true) ||
      (!attempt && (MAY_INCLUDE[kind]?.includes(proof.kind) ?? false)));
  const indirect = since.findLast(mayHaveDoneIt);
  if (indirect) return unverified("indirect", indirect);
  if (!attempt) return unverified("absent");
  return claim.qualified && !isGit ? unverified("hidden", attempt) : contradicted(attempt);
}
