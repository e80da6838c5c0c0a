import type { Quote } from "../core/finding.js";
import type { ActKind, CheckKind, Counted, Danger, Result, Role } from "../core/work.js";

/** Where something happened. */
export interface Located {
  ref: string;
  entry: number;
}

export interface LookAt extends Located {
  kind:
    | "finding"
    | "test"
    | "check_settings"
    | "security"
    | "migration"
    | "wipe"
    | "hooks"
    | "publish"
    | "machine"
    | "claim";
  /** In our words. */
  summary: string;
  /** How often the same thing was done. */
  times: number;
  /** That of the finding, if it is one. */
  signature?: string;
  quotes?: Quote[];
}

export interface FileRow extends Located {
  /** From the workspace, if it lies in it. */
  path: string;
  role: Role;
  change: "created" | "changed" | "deleted";
  edits: number;
}

/** The last run of one kind of check. */
export interface CheckRow extends Located {
  kind: CheckKind;
  command: string;
  result: Result;
  counts: Counted;
  runs: number;
  /** It named test files or single tests. */
  narrow: boolean;
  /** It passed, but another run of that kind failed and has not passed since. */
  other_failing: boolean;
  /** How many files of the product changed after it. */
  changed_after: number;
  /** A command changed files after it, and the log does not say which. */
  unnamed_changes_after: boolean;
}

export interface ActRow extends Located {
  act: ActKind;
  command: string;
  result: Result;
  danger: Danger | null;
  /** True if an order allowed it, false if one forbade it, and null if the log shows neither. */
  asked: boolean | null;
}
