import { resolve } from "node:path";
import { CommanderError, Option, Command as Parser } from "commander";
import type { Command, Parameter, ParentCommand, Subcommand } from "../commands/kit/command.js";
import { Flags } from "../commands/kit/flags.js";
import { COMMON_OPTIONS, SELECTOR_ARG } from "../commands/kit/parameters.js";
import { COMMANDS } from "../commands/registry.js";
import type { Environment } from "../core/environment.js";
import { EXIT } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { tuning } from "../facts/tuning.js";
import { currentEnvironment } from "../io/environment.js";
import { mcpCommand } from "../mcp/index.js";
import { safeText } from "../privacy/gate.js";
import { wrap } from "../terminal/layout.js";
import { print } from "../terminal/stdio.js";
import { printFailure, printReply, watchStdout } from "./output.js";

const ALL_COMMANDS = [...COMMANDS, mcpCommand];
const PROGRAM = "agent-doctor";
const SELECTOR_OR_CURRENT = ["[selector]", `${SELECTOR_ARG[1]} (default: the session that runs this command)`] as const;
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

function optionFor([syntax, meaning]: Parameter): Option {
  const option = new Option(syntax, meaning);
  return option.required ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value]) : option;
}

async function currentSelector(env: Environment): Promise<string> {
  const { currentSession } = await import("../sessions/current-session.js");
  return (await currentSession(env)).ref;
}

/** Wrong usage is silent and exits 0. A mistake in the command's own name is told, with a status that does not block. */
function keepFromFailing(command: Parser): void {
  command.allowUnknownOption().allowExcessArguments();
  command.configureOutput({ outputError() {} }).exitOverride(({ code, message }) => {
    throw new CommanderError(EXIT.answered, code, message);
  });
  command.parent?.exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.failed));
}

function define(command: Parser, spec: Subcommand): void {
  command.summary(spec.summary).description(spec.details ? `${spec.summary}\n\n${spec.details}` : spec.summary);
  const takesSession = spec.args?.[0] === SELECTOR_ARG;
  for (const [syntax, meaning] of takesSession ? [SELECTOR_OR_CURRENT] : (spec.args ?? []))
    command.argument(syntax, meaning);
  for (const option of [...(spec.options ?? []), ...COMMON_OPTIONS]) command.addOption(optionFor(option));
  command.addHelpText("after", `\nExamples:\n${spec.examples.map((example) => `  ${PROGRAM} ${example}`).join("\n")}`);
  if (spec.neverFails) keepFromFailing(command);
  command.action(async () => {
    const flags = new Flags(command.opts());
    const run = await spec.load();
    const env = environmentFor(flags);
    const args = takesSession && command.args.length === 0 ? [await currentSelector(env)] : command.args;
    const invocation = { program: PROGRAM, args, flags, env, commands: ALL_COMMANDS };
    printReply(await run(invocation), flags.on("json"));
  });
}

function addCommand(program: Parser, spec: Command | ParentCommand): void {
  const command = program.command(spec.name, { hidden: !spec.everyday });
  if ("load" in spec) define(command, spec);
  else {
    command.description(spec.summary).helpCommand(false);
    for (const subcommand of spec.subcommands) define(command.command(subcommand.name), subcommand);
  }
}

function otherCommands(): string {
  const names = ALL_COMMANDS.flatMap(({ name, everyday }) => (everyday ? [] : name));
  return wrap(names.sort().join(", "), 80, "  ").join("\n");
}

/** Defines only the command that was called, if there is one of that name, to start faster. */
function createProgram(called: string | undefined): Parser {
  const program = new Parser(PROGRAM)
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
    .addHelpText("after", () => `\nMore commands:\n${otherCommands()}\n${OVERVIEW_EXAMPLES}`);
  const named = ALL_COMMANDS.filter(({ name }) => name === called);
  for (const spec of named.length > 0 ? named : ALL_COMMANDS) addCommand(program, spec);
  return program;
}

/** Options alone, or a word that can only be a selector, go to the default command. A mistyped command does not. */
function withDefaultCommand(argv: string[]): string[] {
  const [first, ...rest] = argv;
  if (first === "help") return [...rest, "--help"];
  const isForProgram = first !== undefined && /^(?:-h|--help|-V|--version|[A-Za-z][A-Za-z-]*)$/.test(first);
  return isForProgram ? argv : [...COMMANDS.filter(({ isDefault }) => isDefault).map(({ name }) => name), ...argv];
}

export async function main(argv: string[]): Promise<void> {
  watchStdout(PROGRAM);
  tuning.isAllowed = true;
  try {
    const words = withDefaultCommand(argv);
    await createProgram(words[0]).parseAsync(words, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.answered : EXIT.usage;
    else process.exitCode = printFailure(PROGRAM, error);
  }
}
