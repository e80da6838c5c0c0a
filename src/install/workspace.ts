import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Environment } from "../core/environment.js";
import { DoctorError } from "../core/errors.js";
import { isFolder } from "../io/files.js";

/** The path with its links resolved, as far as it exists. */
export function canonical(path: string, env: Environment): string {
  const absolute = resolve(env.cwd, path);
  return existsSync(absolute) ? realpathSync(absolute) : absolute;
}

/** The folder that `--workspace` names, or the current one. */
export function chosenWorkspace(given: string | undefined, env: Environment): string {
  const workspace = canonical(given ?? env.cwd, env);
  if (!isFolder(workspace)) throw new DoctorError(`the workspace ${workspace} is not a folder`);
  return workspace;
}
