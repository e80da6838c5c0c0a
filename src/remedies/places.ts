import { join } from "node:path";
import type { Environment } from "../core/environment.js";
import { cacheFolder, stateFolder } from "../io/environment.js";
import { realLocation } from "../io/files.js";
import { digest } from "../util/digest.js";

const fileOf = (workspace: string): string => `${digest(realLocation(workspace))}.json`;

/** What `fix --remedies --apply` wrote into a workspace. `--undo` needs it, so it lies outside the cache. */
export const journalPath = (workspace: string, env: Environment): string =>
  join(stateFolder(env), "remedies", fileOf(workspace));

/** When each remedy was first seen in a workspace. A diagnosis notes that, and may write nothing but its cache. */
export const remedyDatesPath = (workspace: string, env: Environment): string =>
  join(cacheFolder(env), "remedies", fileOf(workspace));
