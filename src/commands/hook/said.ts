import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { errorCode, FileError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { cacheFolder } from "../../io/environment.js";
import type { Hit } from "../../runbooks/evaluate.js";
import { digest } from "../../util/digest.js";

/** What has been said is one empty file each. Only one process can create it, so hooks that run at once need no lock. */

/** It leaves out times and entries, which change when the log catches up with a hook's input. */
function markOf({ check, incident }: Hit, session: Session, env: Environment): string {
  const thing = [session.id, check.category, incident?.identity ?? incident?.fields.subject];
  return join(cacheFolder(env), `said-${digest(JSON.stringify(thing))}`);
}

export const wasSaid = (hit: Hit, session: Session, env: Environment): boolean => existsSync(markOf(hit, session, env));

/** False if it has been said already. */
export function claimToSay(hit: Hit, session: Session, env: Environment): boolean {
  const mark = markOf(hit, session, env);
  try {
    mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
    writeFileSync(mark, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw new FileError("write", mark, error);
  }
}
