import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { AGENTS } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { DoctorError, UsageError } from "../core/errors.js";
import { openByteSource } from "../io/byte-source.js";
import { isFile, realLocation } from "../io/files.js";
import { sessionsAtPath } from "./select.js";

const OTLP_START = '{"resourceSpans":';

/** An earlier OTLP export is one long line, which would take many times its size to parse. */
function isOtlpExport(path: string): boolean {
  const source = openByteSource(path);
  const head = Buffer.alloc(OTLP_START.length);
  try {
    source.fill(head, 0);
  } finally {
    source.close();
  }
  return head.toString() === OTLP_START;
}

function isSessionLog(path: string, env: Environment): boolean {
  try {
    if (isOtlpExport(path)) return false;
    sessionsAtPath(path, { ...env, runtime: undefined });
    return true;
  } catch {
    return false;
  }
}

/** The absolute path for an `--out` file. It refuses an input, any agent's log, and any path in an agent's store. */
export function outputPath(given: string, env: Environment, inputs: readonly string[] = []): string {
  const path = resolve(env.cwd, given);
  const real = realLocation(path);
  const refuse = (cause: string): never => {
    throw new DoctorError(`will not write ${path}: ${cause}`);
  };
  const exists = existsSync(path);
  if (given === "-") throw new UsageError("this option needs a file's name, since standard output holds the result");
  if (exists && !isFile(path)) refuse("it is not a regular file");
  if (inputs.some((input) => realLocation(input) === real)) refuse("it is one of the inputs");
  if (exists && isSessionLog(real, env)) refuse("it is a session log");
  const roots = AGENTS.flatMap((runtime) => runtime.store.roots({ ...env, stateDir: undefined }));
  if (roots.some((root) => real.startsWith(realLocation(root) + sep))) refuse("it is in an agent's store");
  return exists ? real : path;
}
