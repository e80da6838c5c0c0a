import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { errorCode, FileError } from "../../core/errors.js";
import { type Occurrence, sessionOf } from "../../diagnosis/wording.js";
import { cacheFolder } from "../../io/environment.js";
import { digest } from "../../util/digest.js";

/** What has been said is one empty file each. Only one process can create it, so hooks that run at once need no lock. */

/** It leaves out times and entries, which change when the log catches up with a hook's input. */
function markOf(occurrence: Occurrence, env: Environment): string {
  const { check, incident } = occurrence;
  const thing = [sessionOf(occurrence)?.session.id, check.category, incident?.identity ?? incident?.fields.subject];
  return join(cacheFolder(env), `said-${digest(JSON.stringify(thing))}`);
}

export const wasSaid = (occurrence: Occurrence, env: Environment): boolean => existsSync(markOf(occurrence, env));

/** False if it has been said already. */
export function claimToSay(occurrence: Occurrence, env: Environment): boolean {
  const mark = markOf(occurrence, env);
  try {
    mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
    writeFileSync(mark, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw new FileError("write", mark, error);
  }
}
