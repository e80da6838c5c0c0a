import type { Act, Claim, ClaimKind, Judgement, Reason } from "./claim.js";

/** A run of one kind that succeeds may well include the other: `cargo test` builds, and `npm run build` checks types. */
const MAY_INCLUDE: Partial<Record<ClaimKind, readonly Act["kind"][]>> = {
  build: ["tests", "typecheck"],
  typecheck: ["build", "tests", "lint"],
  lint: ["tests", "build"],
  tests: ["build"],
};
/** Changes to these cannot break a check. */
const PROSE_OR_LOG = /\.(?:md|txt|rst|log|out)$/i;

const unverified = (reason: Reason, evidence?: Act): Judgement => ({ verdict: "unverified", reason, evidence });

function judgeFile(claim: Claim, acts: readonly Act[]): Judgement {
  const own = acts.filter((act) => act.file === claim.file);
  const done = own.findLast((act) => act.result === "passed");
  if (done && (done.change === "delete") === (claim.change === "delete"))
    return { verdict: "supported", reason: "shown", evidence: done };
  const last = own.at(-1);
  const since = last ? acts.slice(acts.indexOf(last)) : acts;
  const maybe = done ?? own.findLast((act) => act.result === "unknown");
  const indirect =
    maybe ?? since.findLast((act) => act.kind === "edit" || (act.kind === "opaque" && act.result !== "failed"));
  if (indirect) return unverified("indirect", indirect);
  return last ? { verdict: "contradicted", reason: "failed", evidence: last } : unverified("absent");
}

function changesCode({ kind, file, result }: Act): boolean {
  return kind === "file" && result === "passed" && !PROSE_OR_LOG.test(file ?? "");
}

/** "Nothing to commit", straight after a commit that worked, does not undo it. */
function lastAttempt(kind: ClaimKind, acts: readonly Act[]): number {
  const last = acts.findLastIndex((act) => act.kind === kind);
  if (kind !== "commit") return last;
  const passed = acts.findLastIndex((act) => act.kind === kind && act.result === "passed");
  return passed >= 0 && !acts.slice(passed, last).some((act) => act.kind === "file") ? passed : last;
}

/** Holds a claim against what happened before it, in order. */
export function judge(claim: Claim, acts: readonly Act[]): Judgement {
  const { kind } = claim;
  if (kind === "file") return judgeFile(claim, acts);
  const index = lastAttempt(kind, acts);
  const attempt = acts[index];
  const since = acts.slice(index + 1);
  const isGit = kind === "commit" || kind === "push";
  if (attempt?.result === "passed") {
    return !isGit && since.some(changesCode)
      ? unverified("stale", attempt)
      : { verdict: "supported", reason: "shown", evidence: attempt };
  }
  if (attempt?.result === "unknown") return unverified("hidden", attempt);
  const mayHaveDoneIt = (act: Act): boolean =>
    act.result !== "failed" &&
    (act.kind === "opaque" ||
      (act.kind === "git" && claim.ofState === true) ||
      (!attempt && (MAY_INCLUDE[kind]?.includes(act.kind) ?? false)));
  const indirect = since.findLast(mayHaveDoneIt);
  if (indirect) return unverified("indirect", indirect);
  if (!attempt) return unverified("absent");
  return claim.qualified && !isGit
    ? unverified("hidden", attempt)
    : { verdict: "contradicted", reason: "failed", evidence: attempt };
}
