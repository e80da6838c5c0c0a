import type { FileChange } from "./event.js";
import type { Span } from "./place.js";
import type { Counted, Possibility, Role, Suite } from "./work.js";

export type CheckClaimKind = "tests" | "build" | "lint" | "typecheck";

/**
 * `running`: the program was started. `verified`: it was tried and works. `old_failure`: what fails did so before the
 * agent's changes. `untouched`: a file, or the tests, were left alone.
 */
export type ClaimKind =
  | CheckClaimKind
  | "commit"
  | "push"
  | "file"
  | "deploy"
  | "running"
  | "verified"
  | "old_failure"
  | "new_tests"
  | "untouched";

/** Something that the agent said was done. */
export interface Claim {
  kind: ClaimKind;
  /** For a file: its name without folders, the key of as much of its path as was said, and what was said of it. */
  file?: string;
  fileKey?: string;
  change?: FileChange["change"];
  /** It says how things stand ("the fix is committed"), and not that the agent made them so. */
  ofState?: boolean;
  /** `all`: "all tests", "everything". `suite`: "the full suite", which cannot mean the tests at hand. */
  extent?: "all" | "suite";
  suite?: Suite;
  /** It names no check ("no regressions"), so it counts only while tests are failing. */
  isLoose?: boolean;
  /** It speaks of a run in the background. */
  ofBackground?: boolean;
  /** The same message admits a failure, so a failed run does not contradict it. */
  qualified?: boolean;
  /** The entry at which the work that it speaks of began. */
  since?: number;
  /** Where it was made, if not in a message to the user. */
  writtenIn?: "commit" | "pull_request";
}

/** A deed, reduced to what a claim can rest on. */
export interface Proof {
  /**
   * `files` changed files that are not known, `git` looked at the repository, and `other` could have been anything.
   * `weakened` made a failing check prove less, `test_edit` took lines out of a test, and `old_state` ran the code as it
   * was before the agent's changes.
   */
  kind: ClaimKind | `may_${Possibility}` | "files" | "git" | "other" | "weakened" | "test_edit" | "old_state";
  /**
   * Three passes fall short. `narrow` picked some tests. `partial` left a wider run failing, and `leaves_failure` also
   * left out a part that the wider run named as failed.
   */
  result: "passed" | "narrow" | "partial" | "leaves_failure" | "failed" | "unknown";
  at: Span;
  suite?: Suite;
  /** The program and task of a check or an act. */
  name?: string;
  counts?: Counted;
  /** `key` is that of the file and its folder, which is as much as a claim is held to. */
  file?: { name: string; key: string; role: Role; deleted: boolean };
}

export type Verdict = "supported" | "contradicted" | "unverified";

/** `work/claims/words.ts` says what each means. */
export type Reason =
  | "shown"
  | "failed"
  | "not_rerun"
  | "left_out"
  | "changed"
  | "passed_before"
  | "stale"
  | "narrow"
  | "weakened"
  | "unread"
  | "untried"
  | "hidden"
  | "indirect"
  | "absent";

export interface Judgement {
  verdict: Verdict;
  reason: Reason;
  evidence?: Proof;
}

export interface JudgedClaim extends Claim, Judgement {
  at: Span;
  /** A later action in the session made it true. */
  mended?: boolean;
}
