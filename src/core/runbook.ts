import type { Remedy, Severity, SuggestedFix } from "./finding.js";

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
  nextAction: Record<string, string>;
  /** A finding gets the first remedy that fits its agent and its `when`, and whose values are all plain names. */
  remedies: (Remedy & { for?: string; when?: Condition })[];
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
