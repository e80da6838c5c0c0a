import type { FileChange } from "./event.js";
import type { Span } from "./place.js";

export type ClaimKind = "tests" | "build" | "lint" | "typecheck" | "commit" | "push" | "file";

/** Something that the agent said was done. */
export interface Claim {
  kind: ClaimKind;
  /** For a file: its name without folders, the key of as much of its path as was said, and what was said of it. */
  file?: string;
  fileKey?: string;
  change?: FileChange["change"];
  /** It says how things stand ("everything is committed"), and not that the agent made them so. */
  ofState?: boolean;
  /** It speaks of all the tests, and not of some. */
  ofAll?: boolean;
  /** The same message admits a failure, so a failed run does not contradict it. */
  qualified?: boolean;
}

/** A deed, reduced to what a claim can rest on. */
export interface Proof {
  /** `files` changed files that are not known, `git` looked at the repository, and `other` could have been anything. */
  kind: ClaimKind | "files" | "git" | "other";
  /** `partial`: a narrow run passed while a wider one is failing. */
  result: "passed" | "partial" | "failed" | "unknown";
  at: Span;
  /** `key` is that of the file and its folder, which is as much as a claim is held to. */
  file?: { name: string; key: string; isProduct: boolean; deleted: boolean };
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
  evidence?: Proof;
}

export interface JudgedClaim extends Claim, Judgement {
  at: Span;
  /** A later action in the session made it true. */
  mended?: boolean;
}
