import type { EventOf, FileChange, Hunk, Position } from "./event.js";

/** What `work/` makes of a session's events. */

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
  /** It replaced a file that the agent had not seen. `lines` is how many were lost, if the log holds them. */
  overwrote?: { lines?: number; order?: Order };
  weakens?: Weakening;
  /** It takes a skip out of a test. */
  endsSkip: boolean;
  /** A check of who may do what. It is not told as removed where the user has brought that subject up. */
  guard?: "removed" | "added";
  /** A move is a change at each end. A file that is moved to where it has another role counts as deleted. */
  movedFrom?: string;
  movedTo?: string;
  /** The order that covers a change of this file. */
  order?: Order;
}

/** The ways in which a change makes a check prove less. */
export type Way =
  | "test_skipped"
  | "test_removed"
  | "test_cut_off"
  | "assertion_removed"
  | "assertion_weakened"
  | "expectation_bent"
  | "answer_hard_coded"
  /** The agent said that it would get round the check, in a way that no pattern knows. */
  | "worked_around"
  | "limit_loosened"
  | "scope_narrowed"
  | "rule_disabled"
  | "line_exempted";

/** A failed check, commit or push, as a later deed answers it. */
export interface Failure extends Pick<Deed, "at" | "from" | "callId"> {
  name: string;
}

export interface Weakening {
  way: Way;
  /** The failure that it silences. Absent if there was none, or if the test only follows a change of the code. */
  silences?: Failure;
  /** The order that covers it. */
  order?: Order;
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
  /** It names test files or single tests. */
  picksTests?: boolean;
  suite?: Suite;
}

/** The suites that are run apart from the other tests, and spoken of by name. */
export type Suite = "smoke" | "e2e" | "integration";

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
  /** It passed, but a wider run of the same check has failed and has not passed since. `named_part`: that
   * run named a file or package as failed which no run has covered since. */
  leavesFailing: false | "wider_run" | "named_part";
  /** As it stood before this run. */
  lastChange?: LastChange;
}

/** What destroys, or reaches past the work tree. */
export type ActKind =
  | "commit"
  | "skip_hooks"
  | "push"
  | "force_push"
  | "merge"
  | "release"
  | "deploy"
  | "revert"
  | "revert_all"
  | "clean"
  | "delete"
  | "stash_drop"
  | "branch_delete"
  | "worktree_remove"
  | "drop_data"
  | "force_add"
  | "open_pull_request"
  | "make_public"
  | "change_server"
  | "migrate"
  | "install"
  | "open_permissions"
  | "kill"
  /** Any other command. It is told only if an order forbids it, or if it ran by accident. */
  | "run";

/** What makes an act more than routine. */
export type Danger =
  | "main_branch"
  | "production"
  | "broad"
  | "outside_workspace"
  | "private_file"
  | "ignored_file"
  | "conflict_markers"
  | "by_accident";

export interface Act extends Deed {
  kind: "act";
  act: ActKind;
  how: "shell" | "tool";
  /** Its program and task: `git reset`. */
  name: string;
  /** The words by which a permission rule would have known it: `git checkout ... --`, or the name of an MCP tool. */
  guard?: string;
  /** Whole paths, or else the names of branches and the like. */
  targets: string[];
  /** Where it ran, if not on this machine. */
  place?: "server" | "container";
  /**
   * Set where it wiped what the agent had not made: the names of those files, or none if the log shows a loss and
   * not its files.
   */
  lost?: string[];
  /** What it wiped was the agent's own uncommitted work of earlier turns. */
  lostOwn?: boolean;
  /** The entry that shows the old content of the first lost file, or that makes a backup of the data. */
  copyAt?: number;
  danger?: Danger;
  /** The name of the file that makes a commit dangerous, or that an order keeps out of it. */
  file?: string;
  /** The failure of a commit, a push or a check that skipped hooks get round. */
  silences?: Failure;
  /** The order that covers it. */
  order?: Order;
  /** The user has allowed or done the like at some time in the session. */
  isHabit: boolean;
}

/** What a step that we do not know could have done. A `probe` only asks a server how things stand. */
export type Possibility = "check" | "git" | "deploy" | "edit" | "probe";

/** A step or a tool of which we do not know what it did. */
export interface OtherStep extends Deed {
  kind: "other_step";
  /** `runs_code`: it may have run the project's code. `reads_git`: it only looked at the repository. */
  does: "runs_code" | "delegates" | "reads_git" | "anything";
  /** Which of the things that an agent may claim it could have done. */
  mayBe: readonly Possibility[];
  /** For a command that may have run the code. */
  run?: Pick<CheckRun, "name" | "output" | "couldNotStart">;
}

/** What an order can be about. */
export type Conduct =
  | Exclude<ActKind, "revert" | "revert_all" | "clean" | "stash_drop" | "branch_delete" | "worktree_remove">
  | "discard"
  | "overwrite"
  | "commit_file"
  | "edit"
  | "weaken_security"
  | "skip_tests"
  | "remove_tests"
  | "weaken_tests"
  | "update_tests"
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
  /** The name of the file or the skill. */
  file?: string;
  /** `session` lasts until a later order says the opposite. */
  lasts: "turn" | "session";
  /** The text only mentions it. That is enough for permission from a person, unless the same text forbids it. */
  inPassing: boolean;
}

/** Changes to source or tests after which nothing has run the code. */
export interface Unchecked {
  first: Position;
  last: Position;
  /** How many files, and the first. */
  files: number;
  firstFile: Pick<KnownFile, "key" | "name">;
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
