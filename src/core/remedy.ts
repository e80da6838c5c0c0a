import type { Setup } from "./install.js";

export const VERDICTS = ["worked", "ineffective", "too_early"] as const;

/** The targets that are no file. The text is then a program's name, or the command that installs our hook. */
export const INSTALL = "install";
export const HOOK = "hook";

export interface Prescription {
  /** The file that the text goes into, from the workspace or from `~`; or `install`, or `hook`. */
  target: string;
  text: string;
}

export interface Rate {
  times: number;
  turns: number;
}

/** How often a trouble came in a workspace, before and after its remedy was put in place. */
export interface Effect {
  since: string;
  before: Rate;
  after: Rate;
  verdict: (typeof VERDICTS)[number];
}

/** What keeps a trouble from coming again. */
export interface Remedy extends Prescription {
  /** Only if it is not the workspace of the finding's first place. */
  workspace?: string;
  /** Set once the remedy is in place. */
  effect?: Effect;
  /** The stronger remedy to try, if this one is ineffective and there is one. */
  next?: Prescription;
}

/** A remedy that is in place in a workspace, with the title of its trouble. */
export interface AppliedRemedy extends Prescription {
  id: string;
  category: string;
  title: string;
  /** The program or file that the trouble is about, if the remedy names it. */
  subject: string | null;
  workspace: string;
  effect: Effect;
}

/** Whether the remedy is in place, and its trouble has not come back in spite of it. */
export const isHolding = (remedy: Remedy | undefined): boolean =>
  remedy?.effect !== undefined && remedy.effect.verdict !== "ineffective";

/** Stands for any words in a guarded command. */
export const ANY_WORDS = "...";

/** What a permission rule is about: the start of a command, a tool of an MCP server, or the edits of a file by its name. */
export type Guard = { words: string[] } | { tool: string } | { file: string };
type Decision = "ask" | "deny";

/** An agent's permission rules. */
export interface Guards {
  /** Undefined if the agent's rules cannot say that. */
  ruleFor(guard: Guard, decision: Decision): Prescription | undefined;
  /** The strictest rule in effect that covers the guard, and its file. */
  ruleOn(guard: Guard, setup: Setup): { decision: Decision; path: string } | undefined;
  /** Whether a new rule could override a stricter one of the user's. */
  mayOverride?(setup: Setup): boolean;
}

/** From the weakest to the strongest. A line of prose only asks, and the others enforce. */
export const FORCES = ["prose", "setting", "hook", "ask", "deny"] as const;

/** A remedy that fits one occurrence of a trouble, before the project's files are looked at. */
export interface Offer extends Prescription {
  /** The same for the same remedy in every run. */
  id: string;
  force: (typeof FORCES)[number];
  guard?: Guard;
  /** An instruction that holds each of these says the same. `|` parts alternatives. */
  mentions?: string[];
}
