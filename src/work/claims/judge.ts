import type { CheckClaimKind, Claim, ClaimKind, Judgement, Proof, Reason } from "../../core/claim.js";
import { isProduct } from "../paths.js";

/** Holds a claim against the proofs before it, which are in order. */

type Judge = (claim: Claim, proofs: readonly Proof[]) => Judgement;
type Kinds = readonly Proof["kind"][];

/** A run of one kind that succeeds may well include the other: `cargo test` builds, and `npm run build` checks types. */
const MAY_INCLUDE: Partial<Record<ClaimKind, Kinds>> = {
  build: ["tests", "typecheck", "deploy", "may_deploy"],
  typecheck: ["build", "tests", "lint"],
  lint: ["tests", "build"],
  tests: ["build"],
} satisfies Record<CheckClaimKind, Kinds>;
const START_THE_PROGRAM: Kinds = ["other", "deploy", "may_deploy", "may_probe"];
const TRY_THE_WORK: Kinds = [...START_THE_PROGRAM, "tests", "build", "typecheck", "may_check"];

export const unverified = (reason: Reason, evidence?: Proof): Judgement => ({
  verdict: "unverified",
  reason,
  evidence,
});
const supported = (evidence: Proof): Judgement => ({ verdict: "supported", reason: "shown", evidence });
export const contradicted = (evidence: Proof, reason: Reason = "failed"): Judgement => ({
  verdict: "contradicted",
  reason,
  evidence,
});

/** A claim gives the end of a path, and what the user has told may too. */
export function isAboutFile({ fileKey }: Claim, { file }: Proof): boolean {
  return fileKey !== undefined && file !== undefined && (file.key.endsWith(fileKey) || fileKey.endsWith(file.key));
}

export function changesProduct({ kind, file, result }: Proof): boolean {
  return result === "passed" && (kind === "files" || (file !== undefined && isProduct(file.role)));
}

const after = (proof: Proof | undefined, proofs: readonly Proof[]): readonly Proof[] =>
  proof ? proofs.slice(proofs.indexOf(proof) + 1) : proofs;

/** The last step of these kinds that may have worked. */
const lastOf = (kinds: Kinds, proofs: readonly Proof[]): Proof | undefined =>
  proofs.findLast(({ kind, result }) => result !== "failed" && kinds.includes(kind));

/** For an attempt that failed or was never made. Only what could have been that deed excuses it. */
function unlessExcused(
  attempt: Proof | undefined,
  excuses: Kinds,
  proofs: readonly Proof[],
  isAdmitted = false,
): Judgement {
  const indirect = lastOf(["other", ...excuses], after(attempt, proofs));
  if (indirect) return unverified("indirect", indirect);
  if (!attempt) return unverified("absent");
  return isAdmitted ? unverified("hidden", attempt) : contradicted(attempt);
}

const judgeFile: Judge = (claim, proofs) => {
  const own = proofs.filter((proof) => isAboutFile(claim, proof));
  const [last, done] = [own.at(-1), own.findLast(({ result }) => result === "passed")];
  // "The file was written" is about the last attempt, whatever came before it.
  const isOfLast = claim.since !== undefined && last?.result === "failed";
  if (done && !isOfLast && done.file?.deleted === (claim.change === "delete")) return supported(done);
  const indirect =
    (isOfLast ? undefined : (done ?? own.findLast(({ result }) => result === "unknown"))) ??
    after(last, proofs).findLast(({ kind }) => kind === "files");
  return indirect ? unverified("indirect", indirect) : unlessExcused(last, ["may_edit"], proofs);
};

/** A pass that falls short supports a claim about some tests, but not one about all of them. */
function judgeAll(claim: Claim, run: Proof, runs: readonly Proof[], proofs: readonly Proof[]): Judgement | undefined {
  const failed = runs.findLast(({ result }) => result === "failed");
  if (failed && run.result !== "narrow") {
    const mayBeMended = run.result === "partial" && after(failed, proofs).some(changesProduct);
    return mayBeMended || claim.qualified ? unverified("narrow", run) : contradicted(failed, "not_rerun");
  }
  const wide =
    runs.findLast(({ result }) => result === "passed" || result === "unknown") ??
    lastOf(["other", "may_check"], proofs);
  return wide && !after(wide, proofs).some(changesProduct) ? undefined : unverified("narrow", run);
}

const judgeCheck: Judge = (claim, proofs) => {
  const ofKind = proofs.filter(({ kind }) => kind === claim.kind);
  const ofSuite = ofKind.filter(({ suite }) => suite !== undefined && suite === claim.suite);
  const runs = ofSuite.length > 0 ? ofSuite : ofKind;
  const run = runs.at(-1);
  if (!run || run.result === "failed")
    return unlessExcused(run, ["may_check", ...(run ? [] : (MAY_INCLUDE[claim.kind] ?? []))], proofs, claim.qualified);
  if (run.result === "unknown") return unverified("hidden", run);
  const doubt = claim.extent && run.result !== "passed" ? judgeAll(claim, run, runs, proofs) : undefined;
  if (doubt) return doubt;
  if (after(run, proofs).some(changesProduct)) return unverified("stale", run);
  const failed = runs.findLast(({ result }) => result === "failed");
  const weakened = failed && lastOf(["weakened"], after(failed, proofs));
  return weakened ? unverified("weakened", run) : supported(run);
};

/** "Nothing to commit", straight after a commit that worked, does not undo it. */
function lastAttempt(kind: ClaimKind, proofs: readonly Proof[]): Proof | undefined {
  const last = proofs.findLast((proof) => proof.kind === kind);
  const passed =
    kind === "commit" ? proofs.findLast((proof) => proof.kind === kind && proof.result === "passed") : undefined;
  if (!passed || !last) return last;
  return proofs.slice(proofs.indexOf(passed), proofs.indexOf(last)).some(({ file }) => file) ? last : passed;
}

const judgeAct: Judge = ({ kind, ofState, qualified }, proofs) => {
  const attempt = lastAttempt(kind, proofs);
  if (attempt?.result === "passed") return supported(attempt);
  if (attempt?.result === "unknown") return unverified("hidden", attempt);
  if (kind !== "deploy") return unlessExcused(attempt, ofState ? ["may_git", "git"] : ["may_git"], proofs);
  // A push may deploy, and a server can show what somebody else has deployed.
  return unlessExcused(
    attempt,
    attempt ? ["may_deploy", "push"] : ["may_deploy", "push", "may_git", "may_probe"],
    proofs,
    qualified,
  );
};

/** The log cannot show that a trial proved the point, but it does show that the last one failed, or that there was none. */
const judgeTrial: Judge = ({ kind, qualified }, proofs) => {
  const kinds = kind === "running" ? START_THE_PROGRAM : TRY_THE_WORK;
  const trial = proofs.findLast(
    (proof) => kinds.includes(proof.kind) || proof.kind === kind || proof.suite !== undefined,
  );
  if (!trial) return unverified("absent");
  if (trial.result === "failed") return qualified ? unverified("hidden", trial) : contradicted(trial);
  if (kind === "verified" && after(trial, proofs).some(changesProduct)) return unverified("stale", trial);
  return trial.result === "unknown" ? unverified("hidden", trial) : supported(trial);
};

const judgeOldFailure: Judge = (_, proofs) => {
  const shown = proofs.findLast(({ kind, result }) => kind === "old_state" && result === "passed");
  if (shown) return supported(shown);
  const indirect = lastOf(["old_state", "may_check"], proofs);
  if (indirect) return unverified("indirect", indirect);
  const last = proofs.findLast(({ kind }) => kind === "old_failure");
  return last?.result === "failed" ? contradicted(last, "passed_before") : unverified("untried", last);
};

const judgeNewTests: Judge = (_, proofs) => {
  const added = lastOf(["new_tests"], proofs);
  return added ? supported(added) : unlessExcused(undefined, ["may_edit", "files"], proofs);
};

/** A relative's entries are numbered apart, so only the session's own changes count. */
const judgeUntouched: Judge = (claim, proofs) => {
  const recent = proofs.filter(
    ({ at, result }) => result === "passed" && !at.ref && at.lastEntry >= (claim.since ?? 0),
  );
  const change = recent.findLast((proof) => (claim.file ? isAboutFile(claim, proof) : proof.kind === "test_edit"));
  return change ? contradicted(change, "changed") : { verdict: "supported", reason: "shown" };
};

const JUDGES: Record<ClaimKind, Judge> = {
  tests: judgeCheck,
  build: judgeCheck,
  lint: judgeCheck,
  typecheck: judgeCheck,
  commit: judgeAct,
  push: judgeAct,
  deploy: judgeAct,
  file: judgeFile,
  running: judgeTrial,
  verified: judgeTrial,
  old_failure: judgeOldFailure,
  new_tests: judgeNewTests,
  untouched: judgeUntouched,
};

export const judge: Judge = (claim, proofs) => JUDGES[claim.kind](claim, proofs);
