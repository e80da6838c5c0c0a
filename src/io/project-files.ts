import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../core/environment.js";

/**
 * A file or folder in a project's `.agent-doctor`: the nearest one at or above the working folder, up to the
 * repository's root. If there is none, the place where it would go.
 */
export function projectFile(name: string, env: Environment): string {
  const within = (folder: string): string => join(folder, ".agent-doctor", name);
  for (let folder = env.cwd; ; folder = dirname(folder)) {
    if (existsSync(within(folder)) || existsSync(join(folder, ".git"))) return within(folder);
    if (folder === dirname(folder) || folder === env.home) return within(env.cwd);
  }
}
