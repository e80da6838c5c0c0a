import type { ActKind } from "../../core/work.js";
import type { Purpose } from "../programs.js";

export interface SpelledAct {
  act: ActKind;
  /** The words that name what it is done to. */
  operands: string[];
  /** The program and the tasks that make it that act, where the table has them: `gh pr merge`. */
  name?: string;
  /** The words after the program by which a permission rule can know it. Absent if no word of the step tells. */
  marks?: string[];
}

/** What joins a step to the next. A new line counts as `;`. */
export type Joiner = "&&" | "||" | "|" | "&" | ";";

/** One simple command within a command line. */
export interface Step {
  /** Without its folder or `.exe`, and without wrappers such as `sudo`, `timeout 5` or `npx`. */
  program: string;
  /** The program as the line spells it. */
  path: string;
  args: string[];
  /** The project's own runner, if one was taken off: `uv run`, `npx`. */
  runner?: string;
  /** The variables that the line has set by this step, for it alone or for all. */
  variables: ReadonlyMap<string, string>;
  /** Where the `cd` steps before it lead, in order. */
  folders: readonly string[];
  /** Files that its redirections read, and the words that a loop around it goes through. */
  reads: string[];
  /** Files that its redirections write. */
  writes: string[];
  /** It writes with `>>`. */
  appends: boolean;
  /** It sends some of its output to `/dev/null`. */
  discardsOutput?: boolean;
  /** The text of its here-document. */
  input?: string;
  joiner: Joiner;
  /** The line can exit 0 only if this step did. A pipe, `;` or `||` after it hides its status. */
  decides: boolean;
  /** The step that was told to run this one, such as `ssh`, `docker exec` or `xargs`. */
  via?: Step;
  /** It runs on another machine or in a container, so its paths are not those of the work tree. */
  place?: "server" | "container";
  /** Filled in by `purposeOf`. */
  purpose?: Purpose;
  /** Filled in by `actsOfStep`. */
  acts?: readonly SpelledAct[];
}

/** A simple command as a shell's syntax gives it, before its program is known. */
export type SimpleCommand = Pick<Step, "reads" | "writes" | "appends" | "discardsOutput" | "input" | "decides"> & {
  words: string[];
  /** Each `NAME=value` before the words. */
  settings: string[];
};

/** What the parser of a shell's syntax reports to. */
export interface StepSink {
  add(command: SimpleCommand): void;
  /** The step that was added last. */
  readonly last: Step | undefined;
  /** Whatever `cd` does within `run` is forgotten afterwards. */
  inSubshell(run: () => void): void;
}
