import type { Severity, SuggestedFix } from "./finding.js";

export const OPERATORS = [">=", ">", "<=", "<", "==", "!="] as const;
export const TOOL_ERROR_CLASSES = ["schema-rejection", "not-found", "denied", "timeout", "other"] as const;

export type ToolErrorClass = (typeof TOOL_ERROR_CLASSES)[number];

export interface Condition {
  metric: string;
  op: (typeof OPERATORS)[number];
  value: string | number | boolean;
}

/** Which tool calls a check is about. In `tool`, `path` and `command`, `*` stands for anything. */
export interface CallPattern {
  tool?: string;
  action?: string;
  path?: string;
  command?: string;
  error_class?: ToolErrorClass;
  /** Anywhere in its result. */
  output?: string;
  /** A call like this came before it in the same turn. */
  after?: Omit<CallPattern, "after">;
}

/** Where a piece of advice fits. Each condition must hold. */
export interface Fitting {
  for?: string;
  when: Condition[];
}

/** A remedy as a runbook gives it: text for a file, a permission rule about a command or a file, or our hook. */
export type RemedySource = Fitting &
  ({ target: string; text: string; mentions?: string[] } | { ask: string } | { ask_edit: string } | { hook: true });

export interface Check {
  /** Part of the signature, so it stays when the title is reworded. */
  id: string;
  title: string;
  category: string;
  severity: Severity;
  suggestedFix: SuggestedFix;
  /** Each of these must hold, and also one of the lists in `any`, if there are any. */
  all: Condition[];
  any: Condition[][];
  /** If one of these lists holds too, the severity is at least medium. */
  mediumWhen: Condition[][];
  /** If these conditions hold too, the severity is high. */
  highWhen?: Condition[];
  /** The check is tried on each incident of this kind. Without one, it is tried once on the session. */
  each?: string;
  match?: { id: string; pattern: CallPattern };
  /** The commands that run it. By default all do. */
  runners?: string[];
  /** The check skips a session that an earlier check of its runbook caught. */
  fallback: boolean;
  /** Categories that are only symptoms of this one, where both are found in one place. */
  explains: string[];
  /** The description, the actions and the four fields after `remedies` are templates. */
  description?: string;
  /** A finding gets the first action that fits, and the first remedy that fits and whose values are all plain names. */
  nextActions: (Fitting & { text: string })[];
  remedies: RemedySource[];
  show?: string;
  cause?: string;
  group?: string;
  signature?: string;
}

export interface Runbook {
  name: string;
  /** The first paragraph. */
  summary: string;
  checks: Check[];
  /** The steps of CLASSIFY that take a reader's judgement. */
  manual: string[];
  /** What is probably a mistake, but does not stop it from running. */
  warnings: Problem[];
}

export interface Problem {
  line: number;
  message: string;
}

export interface LoadedRunbook extends Runbook {
  path: string;
  source: "bundled" | "user" | "project" | "path";
}
