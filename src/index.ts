import { resolve } from "node:path";
import type { CheckResult } from "./commands/check/run.js";
import type { ClaimsResult } from "./commands/claims/run.js";
import type { Diagnosis } from "./commands/diagnose/run.js";
import type { Environment } from "./core/environment.js";
import { DoctorError } from "./core/errors.js";
import { currentEnvironment } from "./io/environment.js";
import { safeData, safeText } from "./privacy/gate.js";

export type { Finding, Severity } from "./core/finding.js";
export type { CheckResult, ClaimsResult, Diagnosis };
export { DoctorError };

/** Where to look. Each defaults to what the command line would take. */
export interface Options {
  /** Look at this agent only. */
  runtime?: string;
  /** Read this folder instead of the agents' own. */
  stateDir?: string;
  /** The workspace, and the base of relative paths. */
  cwd?: string;
  home?: string;
  /** The variables that say where agents keep their files. By default, `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
}

export interface DiagnoseOptions extends Options {
  /** Ids, unique id prefixes or the paths of logs. Each is taken with its children. */
  sessions?: readonly string[];
  /** Every workspace, and without `since` every session. */
  all?: boolean;
  /** A duration or a date: 90m, 7d, 2026-03-31. */
  since?: string;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
}

function environmentFor({ runtime, stateDir, cwd, home, env }: Options): Environment {
  const current = currentEnvironment();
  const folder = resolve(current.cwd, cwd ?? ".");
  return {
    ...current,
    cwd: folder,
    home: resolve(folder, home ?? current.home),
    vars: { ...(env ?? current.vars) },
    runtime,
    stateDir: stateDir && resolve(folder, stateDir),
  };
}

/** A result and a failure both pass the privacy gate. The result is a copy, which the caller may change. */
async function gated<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return structuredClone(safeData(await work));
  } catch (error) {
    throw error instanceof DoctorError ? new DoctorError(safeText(error.message)) : error;
  }
}

/** What went wrong, and what to do next. With no scope, in this workspace's last 7 days. */
export async function diagnose(options: DiagnoseOptions = {}): Promise<Diagnosis> {
  const { sessions: selectors, all, since, cache } = options;
  const command = await import("./commands/diagnose/run.js");
  return gated(command.diagnose(environmentFor(options), { selectors, all, since, cache }));
}

/** What the assistant said in a session, against what happened in it. */
export async function claims(session: string, options: Options = {}): Promise<ClaimsResult> {
  const command = await import("./commands/claims/run.js");
  return gated(command.claims(environmentFor(options), { selector: session }));
}

/** Each agent's install, layer by layer. It runs nothing but the agent's `--version`. */
export async function check(options: Options = {}): Promise<CheckResult> {
  const command = await import("./commands/check/run.js");
  return gated(command.check(environmentFor(options)));
}
