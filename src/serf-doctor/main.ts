import { resolve } from "node:path";
import { printFailure, printReply, watchStdout } from "../cli/output.js";
import { type CommandSpec, Flags } from "../cli/spec.js";
import { AUDIT_COMMANDS } from "../cli/specs/audit.js";
import { INSPECT_COMMANDS } from "../cli/specs/inspect.js";
import { print } from "../cli/stdio.js";
import type { StandIn } from "../core/environment.js";
import { DoctorError, EXIT, UsageError } from "../core/errors.js";
import { own } from "../core/json.js";
import { VERSION } from "../core/version.js";
import { currentEnvironment } from "../io/environment.js";
import { table } from "../terminal/layout.js";
import { type GoArguments, type Options, parseGoFlags, sinceFromDuration } from "./go-flags.js";

const COMMANDS = [...INSPECT_COMMANDS, ...AUDIT_COMMANDS.filter((spec) => spec.name === "audit")];
const COMMON_OPTIONS: Options = [
  ["--json", "print JSON"],
  ["--state-dir <dir>", "the state root"],
];

const optionsOf = (spec: CommandSpec): Options => [...(spec.options ?? []), ...COMMON_OPTIONS];
const takesSelector = (spec: CommandSpec): boolean => spec.args?.[0]?.[0].startsWith("<") ?? false;
const listing = (rows: Options): string => table(rows.map(([name, meaning]) => [`  ${name}`, meaning])).join("\n");

function overview(program: StandIn): string {
  const commands = listing(COMMANDS.map((spec) => [spec.name, spec.summary]));
  const more = `A selector is <id>, local:<id> or proj:<bucket>:<id>.\n${program} <command> -h lists a command's flags.`;
  return `Usage: ${program} <command> [selector] [flags]\n\n${commands}\n\n${more}\n`;
}

function commandHelp(program: StandIn, spec: CommandSpec): string {
  const usage = `Usage: ${program} ${spec.name}${takesSelector(spec) ? " <selector>" : ""} [flags]`;
  return `${usage}\n\n${spec.summary}\n\n${listing(optionsOf(spec))}\n`;
}

async function runCommand(program: StandIn, spec: CommandSpec, { positionals, values }: GoArguments): Promise<void> {
  if (takesSelector(spec) && !positionals[0]) throw new DoctorError(`${spec.name} needs a session selector`);
  const since = own(values, "since");
  const flags = new Flags(typeof since === "string" ? { ...values, since: sinceFromDuration(since) } : values);
  const base = currentEnvironment();
  const stateDir = flags.text("stateDir");
  const env = { ...base, stateDir: stateDir && resolve(base.cwd, stateDir), runtime: "serf", standsInFor: program };
  printReply(await spec.run({ args: positionals, flags, env }), flags.on("json"));
}

async function dispatch(program: StandIn, [name, ...argv]: string[]): Promise<void> {
  if (name === undefined) throw new UsageError(`no command given\n\n${overview(program)}`);
  if (/^(?:help|--?h|--?help)$/.test(name)) return print(overview(program));
  if (/^--?version$/.test(name)) return print(`${VERSION}\n`);
  const spec = COMMANDS.find((command) => command.name === name);
  if (!spec) throw new UsageError(`unknown command "${name}"\n\n${overview(program)}`);
  const parsed = parseGoFlags(argv, optionsOf(spec));
  if (parsed.wantsHelp) return print(commandHelp(program, spec));
  const surplus = parsed.positionals[takesSelector(spec) ? 1 : 0];
  if (surplus !== undefined) throw new UsageError(`${name} takes no argument "${surplus}"`);
  try {
    await runCommand(program, spec, parsed);
  } catch (error) {
    // Once its flags have parsed, the Go tool has one exit code for every failure.
    printFailure(program, error);
    process.exitCode = EXIT.failed;
  }
}

/** Runs our commands under the name, the flag rules and the exit codes of serf's own doctor. */
export async function standIn(program: StandIn, argv: string[]): Promise<void> {
  watchStdout(program);
  try {
    await dispatch(program, argv);
  } catch (error) {
    process.exitCode = printFailure(program, error);
  }
}
