import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { cacheFolder } from "../io/environment.js";
import { measureFiles, readText } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { safeText } from "../privacy/gate.js";

/** Our own hook: how it is told from others, and the traces that it leaves of its runs. */

const OWN_COMMAND = /agent-doctor(?:\.js)?(?:\\?["'])? hook run /;
const MAX_ERROR_LENGTH = 500;

export const STOP_EVENT = "Stop";

export const isOwnHook = (command: unknown): boolean => typeof command === "string" && OWN_COMMAND.test(command);

export const ownHookEvents = ({ hook }: Agent): string[] => (hook ? [...hook.afterCall, STOP_EVENT] : []);

const tracePath = (env: Environment, agent: Agent, trace: "worked" | "error"): string =>
  join(cacheFolder(env), `hook-${agent.name}-${trace}`);

export function noteHookWorked(env: Environment, agent: Agent): void {
  mkdirSync(cacheFolder(env), { recursive: true, mode: 0o700 });
  writeFileSync(tracePath(env, agent, "worked"), "", { mode: 0o600 });
}

export function noteHookError(env: Environment, agent: Agent, cause: string): void {
  writeAtomically(tracePath(env, agent, "error"), safeText(cause).slice(0, MAX_ERROR_LENGTH), 0o600, { sync: false });
}

/** A time is 0 for what has never happened. */
export function ownHookRuns(env: Environment, agent: Agent): { workedAt: number; failedAt: number; error?: string } {
  const [worked, failed] = [tracePath(env, agent, "worked"), tracePath(env, agent, "error")];
  return {
    workedAt: measureFiles([worked]).modifiedAt,
    failedAt: measureFiles([failed]).modifiedAt,
    error: existsSync(failed) ? readText(failed) : undefined,
  };
}
