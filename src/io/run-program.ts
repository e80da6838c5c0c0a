import type { ChildProcess } from "node:child_process";
import spawn from "cross-spawn";
import { causeOf } from "../core/errors.js";
import { formatDuration } from "../util/format.js";

export interface Launch {
  program: string;
  args: readonly string[];
  cwd: string;
  vars: Readonly<Record<string, string | undefined>>;
  /** `program` is a command line for the system's shell. */
  shell?: boolean;
}

export interface Ended {
  stdout: string;
  stderr: string;
  /** Absent if it exited with 0. Otherwise it follows the program's name: "ended with status 2". */
  fault?: string;
}

const MOST_OUTPUT = 16 * 2 ** 20;
const HAS_GROUPS = process.platform !== "win32";

const running = new Set<ChildProcess>();

/** A launcher script would leave the real program behind, so the whole group is ended. */
function end(child: ChildProcess): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch {
    // The group has ended by itself.
  }
}

/** The programs run in groups of their own, which Ctrl-C does not reach. */
export const endPrograms = (): void => running.forEach(end);

/** Runs a program to its end, or to the time limit. */
export function runProgram({ program, args, cwd, vars, shell }: Launch, timeoutMs: number, input = ""): Promise<Ended> {
  const child = spawn(program, [...args], { cwd, env: vars, shell, detached: HAS_GROUPS });
  running.add(child);
  const output = { stdout: "", stderr: "" };
  return new Promise((resolve) => {
    const finish = (fault?: string): void => {
      clearTimeout(timer);
      if (running.delete(child)) end(child);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      resolve({ ...output, fault });
    };
    const settle = (code: number | null): void =>
      finish(code === 0 ? undefined : `ended with ${code === null ? child.signalCode : `status ${code}`}`);
    // A process that it started may hold the pipes open after it has ended.
    const timer = setTimeout(
      () =>
        child.exitCode === null ? finish(`gave no answer in ${formatDuration(timeoutMs)}`) : settle(child.exitCode),
      timeoutMs,
    );
    for (const name of ["stdout", "stderr"] as const)
      child[name]?.setEncoding("utf8").on("data", (chunk: string) => {
        output[name] += chunk;
        if (output[name].length > MOST_OUTPUT) finish("printed without end");
      });
    // A program that fails may never read its input.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", (error) => finish(`could not be started: ${causeOf(error)}`)).on("close", settle);
  });
}
