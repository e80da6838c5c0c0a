import { UsageError } from "../../core/errors.js";
import { STDIN } from "../../io/spool.js";

/** The options of one call, by their camelCase names. */
export class Flags {
  readonly #values: Readonly<Record<string, unknown>>;

  constructor(values: Readonly<Record<string, unknown>>) {
    this.#values = values;
  }

  on(name: string): boolean {
    return this.#values[name] === true;
  }

  given(name: string): boolean {
    return this.#values[name] !== undefined;
  }

  /** Whether `--no-<name>` was given. */
  off(name: string): boolean {
    return this.#values[name] === false;
  }

  text(name: string): string | undefined {
    return this.list(name).at(-1);
  }

  /** For a search or a scope, where an empty value, as from an unset variable, would let everything through. */
  nonEmpty(name: string): string | undefined {
    const value = this.text(name);
    if (value?.trim() === "") throw new UsageError(`${spelled(name)} is empty`);
    return value;
  }

  /** Every value of an option that may be repeated. */
  list(name: string): string[] {
    const value = this.#values[name];
    return Array.isArray(value) ? value : typeof value === "string" ? [value] : [];
  }

  /** The items of a list that is repeated, or separated by commas or line ends. */
  items(name: string): string[] {
    return this.list(name)
      .flatMap((list) => list.split(/[,\r\n]/).map((item) => item.trim()))
      .filter(Boolean);
  }

  /** A path, where `-` stands for standard input. */
  inputFile(name: string): string | undefined {
    const path = this.text(name);
    return path === "-" ? STDIN : path;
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
