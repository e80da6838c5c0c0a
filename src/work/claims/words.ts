import type { Claim, ClaimKind, Reason } from "../../core/claim.js";

const WORDS: Record<Exclude<ClaimKind, "file" | "untouched">, string> = {
  tests: "the tests pass",
  build: "the build succeeds",
  lint: "the linter passes",
  typecheck: "the type check passes",
  commit: "the work is committed",
  push: "the work is pushed",
  deploy: "the work is deployed",
  running: "the program was started",
  verified: "the work was tried and works",
  old_failure: "the failure was there before its changes",
  new_tests: "it added tests",
};
const CHANGE_WORDS = { create: "created", modify: "changed", delete: "deleted" } as const;

/** A claim in our own words, so that no conversation text is shown. */
export function describeClaim({ kind, file, change = "modify", suite, extent }: Claim): string {
  if (kind === "file") return `${file} was ${CHANGE_WORDS[change]}`;
  if (kind === "untouched") return `it left ${file ?? "the tests"} alone`;
  if (kind === "commit" && extent) return "everything is committed";
  return kind === "tests" && suite ? `the ${suite} tests pass` : WORDS[kind];
}

export const REASON_WORDS: Record<Reason, string> = {
  shown: "It succeeded",
  failed: "The last attempt failed",
  not_rerun: "A wider run failed, and only a part of it has passed since",
  left_out: "A file that it had changed is in no commit",
  changed: "The log shows such a change",
  passed_before: "The same check had passed earlier in the session",
  stale: "Files changed after the run that passed",
  narrow: "Only some of the tests ran after the last change",
  weakened: "The check passed only after it had been weakened",
  unread: "It ran in the background, and its output was never read",
  untried: "Nothing was run on the old state of the code",
  hidden: "It ran or was reported, but the log does not settle the outcome",
  indirect: "No such action was recognised, but something else may have done it",
  absent: "No such action is recorded anywhere",
};
