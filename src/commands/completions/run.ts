import { AGENTS } from "../../agents/registry.js";
import { UsageError } from "../../core/errors.js";
import { SEVERITIES } from "../../core/finding.js";
import { type Invocation, runnable, type Subcommand } from "../kit/command.js";
import { optionsOf, RUNBOOK_FOLDERS } from "../kit/parameters.js";

const SHELLS = ["bash", "zsh", "fish"] as const;

type CommandOutline = Pick<Subcommand, "name" | "summary" | "args" | "options">;

export interface Completion {
  word: string;
  meaning: string;
}

/** What can be typed after a command, or, where `command` is empty, after the program's name. */
export interface CompletionPoint {
  command: string;
  subcommands: Completion[];
  /** The words that its first argument can be. With none, it may be a path. */
  choices: string[];
  /** `choices` is null for an option that takes no value, and empty if the value can be anything. */
  options: (Completion & { choices: string[] | null })[];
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
  folder: RUNBOOK_FOLDERS,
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

export function completions(shellName: string, all: Invocation["commands"]): Completions {
  const shell = SHELLS.find((known) => known === shellName.toLowerCase());
  if (!shell) throw new UsageError(`completions takes one of ${SHELLS.join(", ")}, not "${shellName}"`);
  const commands: CommandOutline[] = [
    ...all.filter((command) => "subcommands" in command),
    ...runnable(all).map((command) => ({ ...command, options: optionsOf(command) })),
  ];
  const program: CommandOutline = { name: "", summary: "", options: [["--version", "show the version"]] };
  return { shell, points: [program, ...commands].map((command) => pointOf(command, commands)) };
}
