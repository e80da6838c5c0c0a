import { resolve } from "node:path";
import { Command, CommanderError, Option } from "commander";
import type { Environment } from "../core/environment.js";
import { EXIT } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { currentEnvironment } from "../io/environment.js";
import { safeText } from "../privacy/gate.js";
import { printFailure, printReply, watchStdout } from "./output.js";
import { type CommandSpec, Flags } from "./spec.js";
import { COMMAND_GROUPS, COMMON_OPTIONS, DEFAULT_COMMAND, PARENT_SUMMARIES } from "./specs/index.js";
import { print } from "./stdio.js";

const PROGRAM = "agent-doctor";
const OVERVIEW_EXAMPLES = `
Examples:
  agent-doctor                       diagnose this workspace's recent sessions
  agent-doctor diagnose --all        diagnose every session of every agent
  agent-doctor diagnose 3f2a91       diagnose one session, by id prefix
  agent-doctor transcript --help     the options and examples of one command

Exit status: 0 answered, 1 could not answer, 2 wrong usage, 3 --fail-on met.`;

function environmentFor(flags: Flags): Environment {
  const env = currentEnvironment();
  const stateDir = flags.text("stateDir");
  return { ...env, stateDir: stateDir ? resolve(env.cwd, stateDir) : undefined, runtime: flags.text("runtime") };
}

function optionFor([syntax, meaning]: readonly [string, string]): Option {
  const option = new Option(syntax, meaning);
  return option.required ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value]) : option;
}

function addCommand(program: Command, spec: CommandSpec, group: string): void {
  const [first = "", second] = spec.name.split(" ");
  const top = program.commands.find((command) => command.name() === first) ?? program.command(first).helpGroup(group);
  if (second && PARENT_SUMMARIES[first]) top.description(PARENT_SUMMARIES[first]).helpCommand(false);
  const command = second ? top.command(second) : top;
  command.summary(spec.summary).description(spec.details ? `${spec.summary}\n\n${spec.details}` : spec.summary);
  for (const [syntax, meaning] of spec.args ?? []) command.argument(syntax, meaning);
  for (const option of [...(spec.options ?? []), ...COMMON_OPTIONS]) command.addOption(optionFor(option));
  command.addHelpText("after", `\nExamples:\n${spec.examples.map((example) => `  ${PROGRAM} ${example}`).join("\n")}`);
  command.action(async () => {
    const flags = new Flags(command.opts());
    printReply(await spec.run({ args: command.args, flags, env: environmentFor(flags) }), flags.on("json"));
  });
}

/** With only the command that is called, if there is one of that name. */
function createProgram(called: string | undefined): Command {
  const program = new Command(PROGRAM)
    .description("Reads a coding agent's own files, read-only and offline, and says what went wrong.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: print,
      outputError: (message, write) => write(safeText(message.replace(/^error/, PROGRAM))),
    })
    .helpCommand(false)
    .addHelpText("after", OVERVIEW_EXAMPLES);
  const commands = COMMAND_GROUPS.flatMap(([group, specs]) => specs.map((spec) => ({ group, spec })));
  const named = commands.filter(({ spec }) => spec.name === called);
  for (const { group, spec } of named.length > 0 ? named : commands) addCommand(program, spec, group);
  return program;
}

/** Options alone, or a word that can only be a selector, go to the default command. A mistyped command does not. */
function withDefaultCommand(argv: string[]): string[] {
  const [first, ...rest] = argv;
  if (first === "help") return [...rest, "--help"];
  const isForProgram = first !== undefined && /^(?:-h|--help|-V|--version|[A-Za-z][A-Za-z-]*)$/.test(first);
  return isForProgram ? argv : [DEFAULT_COMMAND, ...argv];
}

export async function main(argv: string[]): Promise<void> {
  watchStdout(PROGRAM);
  try {
    const words = withDefaultCommand(argv);
    await createProgram(words[0]).parseAsync(words, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.answered : EXIT.usage;
    else process.exitCode = printFailure(PROGRAM, error);
  }
}
