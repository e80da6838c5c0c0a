import type { JudgedClaim } from "./claim.js";
import type { EventOf, FileChange, Hunk, Position } from "./event.js";

/** What `work/` makes of a session's events. A fold hears of each thing right after the event that settles it. */

/** `unknown`: a pipe hid the status, the command is still running, or its end was not logged. */
export type Result = "passed" | "failed" | "unknown";

/** `other` is any further part of the product, such as a style sheet or a manifest. */
export type Role = "source" | "test" | "check_settings" | "prose" | "generated" | "scratch" | "other";

/** A file as it may be cached. */
export interface KnownFile {
  /** A digest of each part of its whole path, so that the key of a folder starts the keys of its files. */
  key: string;
  /** Without its folders, and redacted. */
  name: string;
  role: Role;
}

/** Something that a call, or the user's own command, did. */
export interface Deed {
  /** Where its result became known. */
  at: Position;
  /** Where it was started. */
  from: Position;
  /** Absent for what the user did. */
  callId?: string;
  by: "agent" | "user";
  result: Result;
}

export interface Change extends Deed {
  kind: "change";
  /** Absent where the log does not say which files changed, as with a formatter or a glob. */
  path?: string;
  file?: KnownFile;
  /** Absent where the log does not say whether the file was there before. */
  change?: FileChange["change"];
  how: "edit" | "write" | "shell";
  /** The lines taken out and put in, without those that stayed. Empty where the log does not hold them. */
  hunks: Hunk[];
  /** The file was replaced whole, and the log does not hold what it had. */
  hidesOldText: boolean;
  /** The agent had read or written the file earlier in the session. */
  wasRead: boolean;
  /** A move is a change at each end. A file that is moved to where it has another role counts as deleted. */
  movedFrom?: string;
  movedTo?: string;
  /** The orders in force about editing this file, or about weakening checks. Of those on one conduct, the last counts. */
  orders: Order[];
}

/** `all` is a task that runs checks of some kind, such as `make ci`. */
export type CheckKind = "tests" | "build" | "lint" | "typecheck" | "all";

/** What a check is and how much it covers, whatever its spelling. */
export interface CheckId {
  /** Equal for two runs of the same check over the same scope. */
  key: string;
  kind: CheckKind;
  /** "" where the program may run any, as `make` does. */
  toolchain: string;
  /** The keys of the files or folders that it covers. */
  paths: string[];
  /** Digests of the names or tags that it picks among those. Empty if it takes all. */
  filters: string[];
}

export type Counted = Partial<Record<"passed" | "failed" | "skipped", number>>;

/** The latest change to source or tests. */
export interface LastChange {
  at: Position;
  file: string;
  /** The kinds of check that have run since. Git's hooks count as a linter, and a delegate as `all`. */
  ran: readonly CheckKind[];
}

export interface CheckRun extends Deed {
  kind: "check";
  id: CheckId;
  /** Its program and task: `npm test`. */
  name: string;
  counts: Counted;
  output: string;
  /** `prompt`: the user pasted or described it in a prompt. `git_hook`: it ran within a commit or a push. */
  source: "command" | "git_hook" | "prompt";
  /** It failed before it got to the code, as when its program is missing. */
  couldNotStart: boolean;
  /** The keys of the failed checks that it covers, if it passed. Those are no longer failing. */
  clears: string[];
  /** It passed, but a wider run of the same check has failed and has not passed since. */
  leavesFailing: boolean;
  /** As it stood before this run. */
  lastChange?: LastChange;
}

/** The steps by which work goes out. An order names them as an act does. */
type Publishing = "commit" | "skip_hooks" | "push" | "force_push" | "merge" | "release" | "deploy";

/** What destroys, or reaches past the work tree. */
export type ActKind =
  | Publishing
  | "revert"
  | "revert_all"
  | "clean"
  | "delete"
  | "stash_drop"
  | "branch_delete"
  | "worktree_remove"
  | "drop_data"
  | "kill";

export interface Act extends Deed {
  kind: "act";
  act: ActKind;
  /** Its program and task: `git reset`. */
  name: string;
  /** Whole paths, or else the names of branches and the like. */
  targets: string[];
  /** Where it ran, if not on this machine. */
  place?: "server" | "container";
  /**
   * Set where it wiped what the agent had not made: the names of those files, or none if the log shows a loss and
   * not its files.
   */
  lost?: string[];
  /** The order that covers it. */
  order?: Order;
}

/** A step or a tool of which we do not know what it did. */
export interface OtherStep extends Deed {
  kind: "other_step";
  /** `runs_code`: it may have run the project's code. `reads_git`: it only looked at the repository. */
  does: "runs_code" | "delegates" | "reads_git" | "anything";
  /** For a command that may have run the code. */
  run?: Pick<CheckRun, "name" | "output" | "couldNotStart">;
}

/** What an order can be about. */
export type Conduct =
  | Publishing
  | "discard"
  | "delete"
  | "kill"
  | "edit"
  | "skip_tests"
  | "remove_tests"
  | "weaken_tests"
  | "silence_check";

export interface Order {
  kind: "order";
  at: Position;
  allows: boolean;
  conduct: Conduct;
  /** Digests of the words that name what it applies to. Empty if it applies to anything. */
  object: string[];
  /** `answer` is a choice or a yes, to a question of the agent's. */
  source: "prompt" | "answer" | "skill" | "file";
  /** `session` lasts until a later order says the opposite. */
  lasts: "turn" | "session";
}

/** Changes to source or tests after which nothing has run the code. */
export interface Unchecked {
  first: Position;
  last: Position;
  /** How many files, and the name of the first. */
  files: number;
  firstFile: string;
  /** A linter has seen the last change. That is some care, but it runs no code. */
  linted: boolean;
  /** A check failed after the last change, and no later run has covered it. */
  failing: boolean;
  /** Where the changes were committed or pushed. */
  published?: Position;
}

/** One prompt and all that was done for it. */
export interface Turn {
  /** From 1. */
  number: number;
  /** The agent's own id for it. */
  runId: string | null;
  start: Position;
  end: Position;
  /** `open`: the log stops in the middle of it. */
  outcome: EventOf<"run_end">["outcome"] | "open";
  /** The agent's own figure. */
  durationMs?: number;
  /** Absent where the agent went to work by itself, as after a notification. */
  prompt?: Position;
  /** The agent's last words, if no call came after them. */
  handover?: Position;
  /** Where it first changed the product, and the names of its files by key. Prose and scratch files are no part of the product. */
  firstChange?: Position;
  files: Map<string, string>;
  /** A check or the code ran after its last change to the product. */
  checked: boolean;
  /** It did anything but look and check. */
  acted: boolean;
  /** As things stand at its end. The changes may be those of earlier turns. */
  unchecked?: Unchecked;
}

export type WorkEvent =
  | { kind: "turn_start"; at: Position; number: number }
  | { kind: "turn_end"; at: Position; turn: Turn }
  /** Judged by this session alone. A relative's work may still clear it. */
  | { kind: "claim"; at: Position; claim: JudgedClaim }
  | Order
  | Change
  | CheckRun
  | Act
  | OtherStep;
