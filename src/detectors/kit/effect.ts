import type { FileChange } from "../../core/event.js";

export type CheckKind = "tests" | "build" | "lint" | "typecheck";

/** Something that a call did. */
export interface Effect {
  /** `opaque` could have been anything; `edit` changed files that are not known; `git` looked at the repository. */
  kind: CheckKind | "commit" | "push" | "file" | "opaque" | "edit" | "git";
  /** `unknown`: a pipe hid the status, the command is still running, or somebody only said so. */
  result: "passed" | "failed" | "unknown";
  /** Its name, without folders. */
  file?: string;
  change?: FileChange["change"];
  /** For an opaque one: it is a task that runs checks of some kind. */
  verifies?: boolean;
  /** For an opaque one: it may have run the project's code. */
  runs?: boolean;
  /** For an opaque one: it is the work of git's hooks. */
  hooks?: boolean;
}
