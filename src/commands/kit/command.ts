import type { Environment } from "../../core/environment.js";
import { asArray, asObject, asString } from "../../core/json.js";
import type { Style } from "../../terminal/style.js";
import type { Flags } from "./flags.js";
import type { McpOffer } from "./mcp.js";

export interface Invocation {
  /** The positional arguments, in order. */
  args: string[];
  flags: Flags;
  env: Environment;
  /** Every command of the program, for one that describes the others. */
  commands: readonly (Command | ParentCommand)[];
}

/** What a command answers: plain data, which passes the privacy gate before it is printed in either form. */
export interface Reply {
  result?: unknown;
  render?(gatedResult: unknown, style: Style): string[];
  exitCode?: number;
  /** For stderr, after the result. */
  warning?: string;
  /** For stderr, before the result: faults that cost only a part of the answer. */
  warnings?: readonly string[];
}

/** The `warnings` in a result also go to stderr. */
export function reply<Result>(result: Result, render: (result: Result, style: Style) => string[], exitCode = 0): Reply {
  const warnings = asArray(asObject(result).warnings).flatMap((warning) => asString(warning) ?? []);
  return { result, render, exitCode, warnings };
}

/** An argument or an option: its syntax, in commander's notation, and its meaning. */
export type Parameter = readonly [syntax: string, meaning: string];

/** A question that the MCP tool `inspect` asks of one session, by running the command. */
interface View {
  name: string;
  shows: string;
  /** The switches to run the command with, by their camelCase names. */
  flags?: Readonly<Record<string, true>>;
  /** The key of the result's list that is paged. Without one, the result is a single item. */
  list?: string;
}

export interface Subcommand {
  name: string;
  summary: string;
  /** More for `--help`. */
  details?: string;
  args?: readonly Parameter[];
  options?: readonly Parameter[];
  /** Command lines, without the program's name. */
  examples: readonly string[];
  /** Whether the command changes any file but the cache: always, or only with one of these options. */
  writes?: true | readonly string[];
  /** It is about this machine or this program, and not about sessions, so it does not take `--examples`. */
  withoutExamples?: true;
  /** For a command that an agent runs, which would take exit status 2 as an order. Unknown options become arguments. */
  neverFails?: boolean;
  /** Imports the command's code only now, so that start-up pays for no other command. */
  run(invocation: Invocation): Promise<Reply>;
}

interface TopLevel {
  /** `--help` describes an everyday command, and only names the rest. */
  everyday?: boolean;
  /** This command runs when none is named. */
  isDefault?: boolean;
  views?: readonly View[];
  /** Imports the tools and resources that the command adds to the MCP server. */
  mcp?(): Promise<McpOffer>;
}

export type Command = Subcommand & TopLevel;

/** A word that only leads to others, as `runbook` does to `runbook check`. */
export interface ParentCommand extends TopLevel {
  name: string;
  summary: string;
  subcommands: readonly Subcommand[];
}

/** Every command and subcommand that can be run, under its whole name, such as `runbook check`. */
export function runnable(commands: readonly (Command | ParentCommand)[]): Subcommand[] {
  return commands.flatMap((command) =>
    "subcommands" in command
      ? command.subcommands.map((sub) => ({ ...sub, name: `${command.name} ${sub.name}` }))
      : command,
  );
}
