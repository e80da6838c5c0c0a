import type { Claim, ClaimKind, Reason } from "../../core/claim.js";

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
