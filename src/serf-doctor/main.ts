import { resolve } from "node:path";
import { printFailure, printReply } from "../cli/output.js";
import type { Subcommand } from "../commands/kit/command.js";
import { Flags } from "../commands/kit/flags.js";
import { DoctorError, EXIT, UsageError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { currentEnvironment } from "../io/environment.js";
import { table } from "../terminal/layout.js";
import { type Output, print, redirectOutput } from "../terminal/stdio.js";
import { GO_COMMANDS } from "./commands.js";
import { type GoArguments, type Options, parseGoFlags } from "./go-flags.js";
import { translateFlags } from "./translate.js";

const COMMON_OPTIONS: Options = [
  ["--json", "print JSON"],
  ["--state-dir <dir>", "the state root"],
];

const optionsOf = (spec: Subcommand): Options => [...(spec.options ?? []), ...COMMON_OPTIONS];
const takesSelector = (spec: Subcommand): boolean => spec.args?.[0]?.[0].startsWith("<") ?? false;
const listing = (rows: Options): string => table(rows.map(([name, meaning]) => [`  ${name}`, meaning])).join("\n");

function overview(program: string): string {
  const commands = listing(GO_COMMANDS.map((spec) => [spec.name, spec.summary]));
  const more = `A selector is <id>, local:<id> or proj:<bucket>:<id>.\n${program} <command> -h lists a command's flags.`;
  return `Usage: ${program} <command> [selector] [flags]\n\n${commands}\n\n${more}\n`;
}

function commandHelp(program: string, spec: Subcommand): string {
  const usage = `Usage: ${program} ${spec.name}${takesSelector(spec) ? " <selector>" : ""} [flags]`;
  return `${usage}\n\n${spec.summary}\n\n${listing(optionsOf(spec))}\n`;
}

async function runCommand(program: string, spec: Subcommand, { positionals, values }: GoArguments): Promise<number> {
  if (takesSelector(spec) && !positionals[0]) throw new DoctorError(`${spec.name} needs a session selector`);
  const flags = new Flags(translateFlags(values));
  const base = currentEnvironment();
  const stateDir = flags.text("stateDir");
  const env = {
    ...base,
    stateDir: stateDir && resolve(base.cwd, stateDir),
    runtime: "serf",
    standsInFor: program.replace("-doctor", ""),
  };
  return printReply(await spec.run({ args: positionals, flags, env, commands: [] }), flags.on("json"));
}

function answer(text: string): number {
  print(text);
  return EXIT.answered;
}

async function dispatch(program: string, [name, ...argv]: string[]): Promise<number> {
  if (name === undefined) throw new UsageError(`no command given\n\n${overview(program)}`);
  if (/^(?:help|--?h|--?help)$/.test(name)) return answer(overview(program));
  if (/^--?version$/.test(name)) return answer(`${VERSION}\n`);
  const spec = GO_COMMANDS.find((command) => command.name === name);
  if (!spec) throw new UsageError(`unknown command "${name}"\n\n${overview(program)}`);
  const parsed = parseGoFlags(argv, optionsOf(spec));
  if (parsed.wantsHelp) return answer(commandHelp(program, spec));
  const surplus = parsed.positionals[takesSelector(spec) ? 1 : 0];
  if (surplus !== undefined) throw new UsageError(`${name} takes no argument "${surplus}"`);
  try {
    return await runCommand(program, spec, parsed);
  } catch (error) {
    // Once its flags have parsed, the Go tool has one exit code for every failure.
    printFailure(program, error);
    return EXIT.failed;
  }
}

/** Runs our commands under the name, the flag rules and the exit codes of serf's own doctor. */
export async function main(era: string, argv: string[], output?: Output): Promise<number> {
  const program = `${era}-doctor`;
  if (output) redirectOutput(output);

  try {
    // evener's doctor is now a command of `evener` itself.
    return await dispatch(program, argv[0] === "doctor" ? argv.slice(1) : argv);
  } catch (error) {
    return printFailure(program, error);
  }
}
