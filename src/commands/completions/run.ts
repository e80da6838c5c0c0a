import { AGENTS } from "../../agents/registry.js";
import { UsageError } from "../../core/errors.js";
import { SEVERITIES } from "../../core/finding.js";

const SHELLS = ["bash", "zsh", "fish"] as const;

/** A command, with its arguments and options each as syntax and meaning. */
export interface CommandOutline {
  name: string;
  summary: string;
  args?: readonly (readonly [string, string])[];
  options?: readonly (readonly [string, string])[];
}

export interface Offer {
  word: string;
  meaning: string;
}

/** What can be typed after a command, or, where `command` is empty, after the program's name. */
export interface CompletionPoint {
  command: string;
  subcommands: Offer[];
  /** The words that its first argument can be. With none, it may be a path. */
  choices: string[];
  /** `choices` is null for an option that takes no value, and empty if the value can be anything. */
  options: (Offer & { choices: string[] | null })[];
}

export interface Completions {
  shell: (typeof SHELLS)[number];
  points: CompletionPoint[];
}

/** By the name that a value has in the syntax. */
const CHOICES: Record<string, readonly string[]> = {
  agent: AGENTS.map(({ name }) => name),
  severity: SEVERITIES,
  shell: SHELLS,
  folder: ["user", "project"],
};

function choicesIn(syntax: string): string[] | null {
  const name = /[<[]([\w-]+)/.exec(syntax)?.[1];
  return name === undefined ? null : [...(CHOICES[name] ?? [])];
}

function pointOf({ name, args = [], options = [] }: CommandOutline, all: readonly CommandOutline[]): CompletionPoint {
  const subcommands = all.flatMap((other) => {
    const words = other.name.split(" ");
    const word = words.pop() ?? "";
    return words.join(" ") === name ? { word, meaning: other.summary } : [];
  });
  return {
    command: name,
    subcommands,
    choices: choicesIn(args[0]?.[0] ?? "") ?? [],
    options: [...options, ["--help", "show the options and examples"] as const].map(([syntax, meaning]) => ({
      word: /--[\w-]+/.exec(syntax)?.[0] ?? syntax,
      meaning,
      choices: choicesIn(syntax),
    })),
  };
}

export function completions(shellName: string, commands: readonly CommandOutline[]): Completions {
  const shell = SHELLS.find((known) => known === shellName.toLowerCase());
  if (!shell) throw new UsageError(`completions takes one of ${SHELLS.join(", ")}, not "${shellName}"`);
  const program: CommandOutline = { name: "", summary: "", options: [["--version", "show the version"]] };
  return { shell, points: [program, ...commands].map((command) => pointOf(command, commands)) };
}
