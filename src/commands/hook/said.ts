import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { errorCode } from "../../core/errors.js";
import type { HookNews } from "../../core/hook.js";
import type { Session } from "../../core/session.js";
import { cacheFolder } from "../../io/environment.js";
import type { Hit } from "../../runbooks/evaluate.js";
import { digest } from "../../util/digest.js";

/**
 * Each time that the hook speaks of a trouble, it leaves a numbered file with the entry that the trouble had reached.
 * Only one process can create that file, so hooks that run at once need no lock.
 */

/** The log may be a call or two behind the hook's input, so an entry can move by this much when it catches up. */
export const LAG_ENTRIES = 4;

/** The file to create for this trouble, unless the hook has spoken of the trouble already. */
function nextMarkFile(
  { check, incident }: Hit,
  session: Session,
  news: HookNews,
  env: Environment,
): string | undefined {
  const thing = digest(
    JSON.stringify([session.id, news.kind, check.category, incident?.identity ?? incident?.fields.subject]),
  );
  const { firstEntry = 0, lastEntry = 0 } = incident?.span ?? {};
  for (let count = 1; ; count++) {
    const mark = join(cacheFolder(env), `said-${thing}-${count}`);
    if (!existsSync(mark)) return mark;
    const saidAt = Number(readFileSync(mark, "utf8") || lastEntry);
    const beganSince = firstEntry > saidAt && lastEntry > saidAt + LAG_ENTRIES;
    if (!beganSince) return undefined;
  }
}

export const wasSaid = (hit: Hit, session: Session, news: HookNews, env: Environment): boolean =>
  !nextMarkFile(hit, session, news, env);

/** False if the hook has told this finding already. Without a cache it may repeat itself, which is better than silence. */
export function noteAsSaid(hit: Hit, session: Session, news: HookNews, env: Environment): boolean {
  const mark = nextMarkFile(hit, session, news, env);
  if (!mark) return false;
  try {
    mkdirSync(cacheFolder(env), { recursive: true, mode: 0o700 });
    writeFileSync(mark, String(hit.incident?.span.lastEntry ?? 0), { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    const anotherHookSaysIt = errorCode(error) === "EEXIST" && existsSync(mark);
    return !anotherHookSaysIt;
  }
}
