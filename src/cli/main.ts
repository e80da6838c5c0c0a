import { resolve } from "node:path";
import { CommanderError, Option, Command as Parser } from "commander";
import type { Command, Parameter, ParentCommand, Subcommand } from "../commands/kit/command.js";
import { Flags } from "../commands/kit/flags.js";
import { optionsOf, SELECTOR_ARG } from "../commands/kit/parameters.js";
import { COMMANDS } from "../commands/registry.js";
import type { Environment } from "../core/environment.js";
import { EXIT, UsageError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { tuning } from "../facts/tuning.js";
import { currentEnvironment } from "../io/environment.js";
import { examplesFolder } from "../io/package-files.js";
import { safeText } from "../privacy/gate.js";
import { wrap } from "../terminal/layout.js";
import { type Output, print, printError, redirectOutput } from "../terminal/stdio.js";
import { printFailure, printReply } from "./output.js";

const PROGRAM = "agent-doctor";
const SELECTOR_OR_CURRENT = ["[selector]", `${SELECTOR_ARG[1]} (default: the session that runs this command)`] as const;
const OVERVIEW_EXAMPLES = `
Examples:
  agent-doctor                       diagnose this workspace's recent sessions
  agent-doctor diagnose --all        diagnose every session of every agent
  agent-doctor diagnose 3f2a91       diagnose one session, by id prefix
  agent-doctor --examples            diagnose the bundled example sessions
  agent-doctor transcript --help     the options and examples of one command

Exit status: 0 answered, 1 could not answer, 2 wrong usage, 3 --fail-on met.`;

type OnStatus = (status: number) => void;

function environmentFor(flags: Flags): Environment {
  const env = currentEnvironment();
  if (flags.on("examples") && flags.given("stateDir"))
    throw new UsageError("give --examples or --state-dir, but not both");
  const stateDir = flags.on("examples") ? examplesFolder() : flags.text("stateDir");
  return { ...env, stateDir: stateDir ? resolve(env.cwd, stateDir) : undefined, runtime: flags.text("runtime") };
}

function optionFor([syntax, meaning]: Parameter): Option {
  const option = new Option(syntax, meaning);
  return option.required ? option.argParser((value, earlier?: string[]) => [...(earlier ?? []), value]) : option;
}

async function currentSelector(env: Environment): Promise<string> {
  const { currentSession } = await import("../sessions/current-session.js");
  return currentSession(env).ref;
}

/** Has the parser throw the status for wrong usage, where it would end the process. */
const exitWith =
  (status: number) =>
  ({ exitCode, code, message }: CommanderError): never => {
    throw new CommanderError(exitCode && status, code, message);
  };

/** Wrong usage is silent and exits 0. A mistake in the command's own name is told, with a status that does not block. */
function keepFromFailing(command: Parser): void {
  command.allowUnknownOption().allowExcessArguments();
  command.configureOutput({ outputError() {} }).exitOverride(exitWith(EXIT.answered));
  command.parent?.exitOverride(exitWith(EXIT.failed));
}

function define(command: Parser, spec: Subcommand, onStatus: OnStatus): void {
  command.summary(spec.summary).description(spec.details ? `${spec.summary}\n\n${spec.details}` : spec.summary);
  const takesSession = spec.args?.[0] === SELECTOR_ARG;
  for (const [syntax, meaning] of takesSession ? [SELECTOR_OR_CURRENT] : (spec.args ?? []))
    command.argument(syntax, meaning);
  for (const option of optionsOf(spec)) command.addOption(optionFor(option));
  command.addHelpText("after", `\nExamples:\n${spec.examples.map((example) => `  ${PROGRAM} ${example}`).join("\n")}`);
  if (spec.neverFails) keepFromFailing(command);
  command.action(async () => {
    const flags = new Flags(command.opts());
    const env = environmentFor(flags);
    const args = takesSession && command.args.length === 0 ? [await currentSelector(env)] : command.args;
    onStatus(printReply(await spec.run({ args, flags, env, commands: COMMANDS }), flags.on("json")));
  });
}

function addCommand(program: Parser, spec: Command | ParentCommand, onStatus: OnStatus): void {
  const command = program.command(spec.name, { hidden: !spec.everyday });
  if ("run" in spec) define(command, spec, onStatus);
  else {
    command.description(spec.summary).helpCommand(false);
    for (const subcommand of spec.subcommands) define(command.command(subcommand.name), subcommand, onStatus);
  }
}

function otherCommands(): string {
  const names = COMMANDS.flatMap(({ name, everyday }) => (everyday ? [] : name));
  return wrap(names.sort().join(", "), 80, "  ").join("\n");
}

/** Defines only the command that was called, if there is one of that name, to start faster. */
function createProgram(called: string | undefined, onStatus: OnStatus): Parser {
  const program = new Parser(PROGRAM)
    .description("Reads a coding agent's own files, read-only and offline, and says what went wrong.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride(exitWith(EXIT.usage))
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: print,
      writeErr: printError,
      outputError: (message, write) => write(safeText(message.replace(/^error/, PROGRAM))),
    })
    .helpCommand(false)
    .addHelpText("after", () => `\nMore commands:\n${otherCommands()}\n${OVERVIEW_EXAMPLES}`);
  const named = COMMANDS.filter(({ name }) => name === called);
  for (const spec of named.length > 0 ? named : COMMANDS) addCommand(program, spec, onStatus);
  return program;
}

/** Options alone, or a word that can only be a selector, go to the default command. A mistyped command does not. */
function withDefaultCommand(argv: string[]): string[] {
  const [first, ...rest] = argv;
  if (first === "help") return [...rest, "--help"];
  const isForProgram = first !== undefined && /^(?:-h|--help|-V|--version|[A-Za-z][A-Za-z-]*)$/.test(first);
  return isForProgram ? argv : [...COMMANDS.filter(({ isDefault }) => isDefault).map(({ name }) => name), ...argv];
}

/** Returns the exit status. With `output`, the process is another program's, so its V8 flags are left alone too. */
export async function main(argv: string[], output?: Output): Promise<number> {
  if (output) redirectOutput(output);

  tuning.isAllowed = !output;
  try {
    const words = withDefaultCommand(argv);
    let status: number = EXIT.answered;
    const program = createProgram(words[0], (replied) => {
      status = replied;
    });
    await program.parseAsync(words, { from: "user" });
    return status;
  } catch (error) {
    return error instanceof CommanderError ? error.exitCode : printFailure(PROGRAM, error);
  }
}
