import type { Environment } from "../core/environment.js";
import { UsageError } from "../core/errors.js";
import type { Style } from "../terminal/style.js";

/** The options of one call, by their camelCase names. */
export class Flags {
  readonly #values: Readonly<Record<string, unknown>>;

  constructor(values: Readonly<Record<string, unknown>>) {
    this.#values = values;
  }

  on(name: string): boolean {
    return this.#values[name] === true;
  }

  /** Whether `--no-<name>` was given. */
  off(name: string): boolean {
    return this.#values[name] === false;
  }

  text(name: string): string | undefined {
    return this.list(name).at(-1);
  }

  /** Every value of an option that may be repeated. */
  list(name: string): string[] {
    const value = this.#values[name];
    return Array.isArray(value) ? value : typeof value === "string" ? [value] : [];
  }

  required(name: string): string {
    const value = this.text(name);
    if (value === undefined) throw new UsageError(`${spelled(name)} is required`);
    return value;
  }

  integer(name: string, min = 0): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (/^-?\d+$/.test(value) && Number(value) >= min) return Number(value);
    throw new UsageError(`${spelled(name)} takes a whole number from ${min}, not "${value}"`);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.text(name);
    const choice = choices.find((candidate) => candidate === value?.toLowerCase());
    if (value === undefined || choice) return choice;
    throw new UsageError(`${spelled(name)} takes one of ${choices.join(", ")}, not "${value}"`);
  }
}

function spelled(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export interface Invocation {
  /** The positional arguments, in order. */
  args: string[];
  flags: Flags;
  env: Environment;
}

/** What a command answers: plain data, which passes the privacy gate before it is printed in either form. */
export interface Reply {
  result?: unknown;
  render?(gatedResult: unknown, style: Style): string[];
  exitCode?: number;
}

export function reply<Result>(result: Result, render: (result: Result, style: Style) => string[], exitCode = 0): Reply {
  return { result, render, exitCode };
}

/** One command, as data. `run` imports its code when it is called, so that start-up pays for no other command. */
export interface CommandSpec {
  /** One word, or two for a subcommand: `runbook check`. */
  name: string;
  summary: string;
  /** More for `--help`. */
  details?: string;
  /** Each as its syntax, in commander's notation, and its meaning. */
  args?: readonly (readonly [string, string])[];
  options?: readonly (readonly [string, string])[];
  /** Each without the program's name. */
  examples: readonly string[];
  run(invocation: Invocation): Promise<Reply>;
}

export const SELECTOR_ARG = ["<selector>", "a session id, a unique id prefix, <agent>:<id> or a log's path"] as const;
