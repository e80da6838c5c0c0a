import type { ScopeOptions } from "../../diagnosis/reading/scope.js";
import type { SessionChoice } from "../../sessions/current-session.js";
import type { Invocation, Parameter, Subcommand } from "./command.js";
import type { Flags } from "./flags.js";

/** Arguments and options that several commands take. */

const COMMON_OPTIONS = [
  ["--json", "print JSON"],
  ["--runtime <agent>", "look at one agent only"],
  ["--state-dir <dir>", "read this folder instead of the agents' own"],
] as const;

const EXAMPLES_OPTION = ["--examples", "read the bundled example sessions instead of yours"] as const;

/** A command's own options, and then those that it shares with the others. */
export function optionsOf({ options = [], withoutExamples }: Subcommand): Parameter[] {
  return [...options, ...COMMON_OPTIONS, ...(withoutExamples ? [] : [EXAMPLES_OPTION])];
}

export const SELECTOR_ARG = ["<selector>", "a session id, a unique id prefix, <agent>:<id> or a log's path"] as const;
export const SELECTORS_ARG = ["[selector...]", "sessions, each with its subagents"] as const;
export const SCOPE_OPTIONS = [
  ["--all", "every workspace; without --since, every session"],
  ["--since <time>", "only sessions active since then: 90m, 7d, 2026-03-31"],
  ["--workspace <dir>", "only the sessions of this folder; without --since, all of them"],
] as const;

export function scopeIn({ args, flags }: Invocation): ScopeOptions {
  // The examples have fixed dates, so the last 7 days would soon hold none of them.
  const all = flags.on("all") || (flags.on("examples") && args.length === 0);
  return { selectors: args, all, since: flags.text("since"), workspace: flags.nonEmpty("workspace") };
}

export const AGENT_ARG = ["[agent]", "one agent; by default, each that is installed"] as const;
export const WORKSPACE_OPTION = [
  "--workspace <dir>",
  "the project whose settings count (default: this folder)",
] as const;
export const NO_CACHE_OPTION = ["--no-cache", "read every log again, and write no cache"] as const;

export const QUOTE_OPTIONS = [
  ["--quotes", "quote the log even in JSON or in CI"],
  ["--no-quotes", "quote nothing from the log"],
] as const;

export const OPTIONAL_SELECTOR = ["[selector]", SELECTOR_ARG[1]] as const;
export const SESSION_OPTIONS = [
  ["--session-id <id>", "the session, by any selector"],
  ["--session-log <file>", "the session, by its log"],
] as const;
export const CURRENT_SESSION =
  "With no session named, it takes the one that runs this command. It never guesses the latest.";

export function sessionChoice({ args: [selector], flags }: Invocation): SessionChoice {
  return { selector, sessionId: flags.text("sessionId"), sessionLog: flags.text("sessionLog") };
}

export const RUNBOOK_FOLDERS = ["user", "project"] as const;
export const TARGET_OPTIONS = [
  ["--healthy <selector>", "a session that must have no finding (repeatable)"],
  ["--broken <selector>", "a session that must have one (repeatable)"],
] as const;

export function targetsIn(flags: Flags): { healthy: string[]; broken: string[] } {
  return { healthy: flags.items("healthy"), broken: flags.items("broken") };
}

/** Whether an `--out` means standard output. The command then prints nothing else. */
export const isStdout = (out: string | undefined): boolean => out === "-" || out === "/dev/stdout";

/** Only the owner's own terminal gets conversation text unasked. `isForPeople` is false for JSON and the like. */
export function wantsQuotes({ flags, env }: Invocation, isForPeople = !flags.on("json")): boolean {
  const isCi = !["", "0", "false"].includes(env.vars.CI ?? "");
  return flags.on("quotes") || (isForPeople && !isCi && !flags.off("quotes"));
}
