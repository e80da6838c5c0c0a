import type { Outcome } from "../core/event.js";
import type { Act, CheckId, CheckRun, Conduct, Deed, Order, Result } from "../core/work.js";
import type { WorkEvent } from "../core/work-event.js";
import type { DataBook } from "./acts/data.js";
import type { WorkTree } from "./acts/work-tree.js";
import type { Summarised } from "./checks/output.js";
import type { ClaimBook } from "./claims/book.js";
import type { Proposals } from "./orders/replies.js";
import type { Progress } from "./progress.js";
import type { Step } from "./shell/step.js";
import type { Turns } from "./turns.js";
import type { Failures } from "./weakening/failures.js";

/** A command line that has been run, or started. */
export interface Line extends Omit<Deed, "result"> {
  /** The id by which a later event refers to this line: that of its call or job, or `USER_SHELL`. */
  call: string;
  steps: readonly Step[];
  /** By step. Undefined for one that never ran. */
  results: readonly (Result | undefined)[];
  outcome: Outcome;
  output: string;
  /** The whole path of the folder in which it started. */
  folder: string;
}

/** A run of a check, before it has been held against those that are failing. */
export type BareRun = Deed &
  Pick<CheckRun, "id" | "name" | "output"> &
  Partial<Pick<CheckRun, "source" | "couldNotStart">>;

/** A check, commit or push whose result comes later. */
export interface Awaited {
  call: string;
  jobId?: string;
  /** The keys of the files to which its output goes. */
  logs: string[];
  summaryKind: Summarised;
  /** What the line's exit status says about it. */
  ifZero: Result;
  ifNotZero: Result;
  isOnlyCheck: boolean;
  /** The agent has looked at its output. */
  wasRead: boolean;
  /** As it was last told, without text. */
  deed: BareRun | Act;
}

/** All that is remembered of a session's work. It is plain data, so a later run can read on from it. */
export interface WorkState {
  /** A whole path. */
  workspace: string;
  turns: Turns;
  progress: Progress;
  /** Those in force, oldest first. */
  orders: Order[];
  /** All that has been allowed, or that the user has done by hand, at any time. */
  everAllowed: Set<Conduct>;
  /** The agent's last words. They are reduced to what they offer only if the user answers, or before they are cached. */
  offers: string | Proposals;
  tree: WorkTree;
  data: DataBook;
  /** By the key of each file that the agent has read or written, the last entry that shows its content. */
  seen: Map<string, number>;
  failures: Failures;
  /** The checks whose last run failed, and that no later run has covered. */
  failing: {
    id: CheckId;
    testCount?: number;
    /** The keys of the files or packages that it names as failed, less those that a narrower run has since passed. */
    parts: string[];
  }[];
  awaited: Awaited[];
  latestJob?: { jobId: string; callId: string };
  /** Absent where nobody listens for claims, which are costly to find. */
  claims?: ClaimBook;
}

export interface Work {
  state: WorkState;
  /** Tells the listeners, and brings the state up to date. */
  tell(event: WorkEvent): void;
}
