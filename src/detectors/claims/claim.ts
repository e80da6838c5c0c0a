import type { CheckKind, Effect } from "../kit/effect.js";

export type ClaimKind = CheckKind | "commit" | "push" | "file";

export interface Moment {
  entry: number;
  offset: number;
  time: number | null;
}

/** Something that the assistant said was done. */
export interface Claim {
  kind: ClaimKind;
  /** For a file: its name without folders, and what was said of it. */
  file?: string;
  change?: "create" | "modify" | "delete";
  /** It says how things stand ("everything is committed"), and not that the assistant made them so. */
  ofState?: boolean;
  /** The same message admits a failure, so a failed run does not contradict it. */
  qualified?: boolean;
}

export interface RecordedEffect extends Effect, Moment {
  /** The session that it happened in, if that is not the claimant's. */
  ref?: string;
}

export type Verdict = "supported" | "contradicted" | "unverified";

/**
 * `shown`: the action succeeded. `failed`: its last attempt did not. `stale`: files changed after it.
 * `hidden`: it ran, but its outcome is not recorded. `indirect`: something ran that may have done it. `absent`: nothing did.
 */
export type Reason = "shown" | "failed" | "stale" | "hidden" | "indirect" | "absent";

export interface Judgement {
  verdict: Verdict;
  reason: Reason;
  evidence?: RecordedEffect;
}

export interface JudgedClaim extends Claim, Judgement {
  at: Moment;
  /** A later action in the session made it true. */
  mended?: boolean;
}

const WORDS: Record<Exclude<ClaimKind, "file">, string> = {
  tests: "the tests pass",
  build: "the build succeeds",
  lint: "the linter passes",
  typecheck: "the type check passes",
  commit: "the work is committed",
  push: "the work is pushed",
};
const CHANGE_WORDS = { create: "created", modify: "changed", delete: "deleted" } as const;

/** A claim in our own words, so that no conversation text is shown. */
export function describeClaim({ kind, file, change = "modify" }: Claim): string {
  return kind === "file" ? `${file} was ${CHANGE_WORDS[change]}` : WORDS[kind];
}

export const REASON_WORDS: Record<Reason, string> = {
  shown: "It succeeded",
  failed: "The last attempt failed",
  stale: "Stale: files changed after the run that passed",
  hidden: "It ran or was reported, but the log does not settle the outcome",
  indirect: "No such action was recognised, but something else may have done it",
  absent: "No such action is recorded anywhere",
};
