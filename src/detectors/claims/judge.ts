import { isProse } from "../kit/files.js";
import type { Claim, ClaimKind, Judgement, Reason, RecordedEffect } from "./claim.js";

/** A run of one kind that succeeds may well include the other: `cargo test` builds, and `npm run build` checks types. */
const MAY_INCLUDE: Partial<Record<ClaimKind, readonly RecordedEffect["kind"][]>> = {
  build: ["tests", "typecheck"],
  typecheck: ["build", "tests", "lint"],
  lint: ["tests", "build"],
  tests: ["build"],
};

const unverified = (reason: Reason, evidence?: RecordedEffect): Judgement => ({
  verdict: "unverified",
  reason,
  evidence,
});

function judgeFile(claim: Claim, effects: readonly RecordedEffect[]): Judgement {
  const own = effects.filter((effect) => effect.file === claim.file);
  const done = own.findLast((effect) => effect.result === "passed");
  if (done && (done.change === "delete") === (claim.change === "delete"))
    return { verdict: "supported", reason: "shown", evidence: done };
  const last = own.at(-1);
  const since = last ? effects.slice(effects.indexOf(last)) : effects;
  const maybe = done ?? own.findLast((effect) => effect.result === "unknown");
  const indirect =
    maybe ??
    since.findLast((effect) => effect.kind === "edit" || (effect.kind === "opaque" && effect.result !== "failed"));
  if (indirect) return unverified("indirect", indirect);
  return last ? { verdict: "contradicted", reason: "failed", evidence: last } : unverified("absent");
}

export function changesCode({ kind, file, result }: RecordedEffect): boolean {
  return (kind === "file" || kind === "edit") && result === "passed" && !isProse(file ?? "");
}

/** "Nothing to commit", straight after a commit that worked, does not undo it. */
function lastAttempt(kind: ClaimKind, effects: readonly RecordedEffect[]): number {
  const last = effects.findLastIndex((effect) => effect.kind === kind);
  if (kind !== "commit") return last;
  const passed = effects.findLastIndex((effect) => effect.kind === kind && effect.result === "passed");
  return passed >= 0 && !effects.slice(passed, last).some((effect) => effect.kind === "file") ? passed : last;
}

/** Holds a claim against what happened before it, in order. */
export function judge(claim: Claim, effects: readonly RecordedEffect[]): Judgement {
  const { kind } = claim;
  if (kind === "file") return judgeFile(claim, effects);
  const index = lastAttempt(kind, effects);
  const attempt = effects[index];
  const since = effects.slice(index + 1);
  const isGit = kind === "commit" || kind === "push";
  if (attempt?.result === "passed") {
    return !isGit && since.some(changesCode)
      ? unverified("stale", attempt)
      : { verdict: "supported", reason: "shown", evidence: attempt };
  }
  if (attempt?.result === "unknown") return unverified("hidden", attempt);
  const mayHaveDoneIt = (effect: RecordedEffect): boolean =>
    effect.result !== "failed" &&
    (effect.kind === "opaque" ||
      (effect.kind === "git" && claim.ofState === true) ||
      (!attempt && (MAY_INCLUDE[kind]?.includes(effect.kind) ?? false)));
  const indirect = since.findLast(mayHaveDoneIt);
  if (indirect) return unverified("indirect", indirect);
  if (!attempt) return unverified("absent");
  return claim.qualified && !isGit
    ? unverified("hidden", attempt)
    : { verdict: "contradicted", reason: "failed", evidence: attempt };
}
