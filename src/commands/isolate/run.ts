import { spawn } from "node:child_process";
import { constants } from "node:os";
import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError } from "../../core/errors.js";
import { type Profile, withEmptyProfile } from "../../install/profile.js";
import { canonical } from "../../install/workspace.js";
import { ENDING_SIGNALS } from "../../io/signals.js";

const SIGNAL_EXIT_BASE = 128;

export interface IsolateOptions {
  runtime: string;
  command: readonly string[];
  /** Variables to pass on although they are an agent's, such as an API key. */
  keepVariables?: readonly string[];
  /** Called before the command starts. */
  announce(notice: string): void;
}

export interface IsolateResult {
  runtime: string;
  exit_code: number;
  withheld_variables: string[];
}

/** The terminal sends Ctrl-C to the command itself; this process must outlive it to remove the profile. */
function runToEnd([program = "", ...args]: readonly string[], cwd: string, { vars }: Profile): Promise<number> {
  const child = spawn(program, args, { cwd, env: vars, stdio: "inherit" });
  const forward = (signal: NodeJS.Signals): void => {
    if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, forward);
  return new Promise<number>((resolve, reject) => {
    child.on("error", (error) => reject(new DoctorError(`cannot run ${program}: ${causeOf(error)}`)));
    child.on("exit", (code, signal) => resolve(code ?? SIGNAL_EXIT_BASE + (signal ? constants.signals[signal] : 0)));
  }).finally(() => {
    for (const signal of ENDING_SIGNALS) process.off(signal, forward);
  });
}

/** Runs a command under an empty profile, to tell a fault in local state from one in the product. */
export function isolate(env: Environment, options: IsolateOptions): Promise<IsolateResult> {
  const { name, title } = agentNamed(options.runtime);
  const kept = options.keepVariables ?? [];
  return withEmptyProfile(env, kept, async (profile) => {
    // In the home folder, the user's settings would be read as the project's.
    const inHome = canonical(env.cwd, env) === canonical(env.home, env);
    const notice = [
      `Your real ${title} settings are neither read nor changed.`,
      "The command gets an empty profile, which is removed when it ends.",
      inHome ? "It starts in that profile's home folder." : "It starts in this folder and sees this project's files.",
      ...(profile.withheld.length > 0 ? [`Withheld: ${profile.withheld.join(", ")}`] : []),
      ...(kept.length > 0 ? [`Passed on, with whatever they point to: ${kept.join(", ")}`] : []),
    ];
    options.announce(notice.join("\n"));
    const exitCode = await runToEnd(options.command, inHome ? profile.home : env.cwd, profile);
    return { runtime: name, exit_code: exitCode, withheld_variables: profile.withheld };
  });
}
