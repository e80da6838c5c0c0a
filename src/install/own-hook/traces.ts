import { existsSync, lstatSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Agent } from "../../core/agent.js";
import type { Environment } from "../../core/environment.js";
import { cacheFolder } from "../../io/environment.js";
import { isWritable, measureFiles, readText } from "../../io/files.js";
import { writeAtomically } from "../../io/write.js";
import { shortLine } from "../../privacy/gate.js";

/** Our own hook: its events, and the traces that it leaves of its runs. */

const MAX_ERROR_LENGTH = 500;

export const STOP_EVENT = "Stop";

export const ownHookEvents = ({ hook }: Agent): string[] => (hook ? [...hook.afterCall, STOP_EVENT] : []);

const tracePath = (env: Environment, agent: Agent, trace: "worked" | "error"): string =>
  join(cacheFolder(env), `hook-${agent.name}-${trace}`);

export function noteHookWorked(env: Environment, agent: Agent): void {
  mkdirSync(cacheFolder(env), { recursive: true, mode: 0o700 });
  writeFileSync(tracePath(env, agent, "worked"), "", { mode: 0o600 });
}

export function noteHookError(env: Environment, agent: Agent, cause: string): void {
  writeAtomically(tracePath(env, agent, "error"), shortLine(cause, MAX_ERROR_LENGTH), 0o600, { sync: false });
}

function whyNotWritable(folder: string): string | undefined {
  if (existsSync(folder)) {
    if (!statSync(folder).isDirectory()) return `${folder} is not a folder`;
    return isWritable(folder) ? undefined : `${folder} is read-only`;
  }
  const above = whyNotWritable(dirname(folder));
  return above ?? (lstatSync(folder, { throwIfNoEntry: false }) && `${folder} is a link to nothing`);
}

/** Why the hook can leave nothing in the cache, not even its last error. */
export const whyNoTraces = (env: Environment): string | undefined => whyNotWritable(cacheFolder(env));

/** A time is 0 for what has never happened. */
export function ownHookRuns(env: Environment, agent: Agent): { workedAt: number; failedAt: number; error?: string } {
  const [worked, failed] = [tracePath(env, agent, "worked"), tracePath(env, agent, "error")];
  return {
    workedAt: measureFiles([worked]).modifiedAt,
    failedAt: measureFiles([failed]).modifiedAt,
    error: existsSync(failed) ? readText(failed) : undefined,
  };
}
