import { join } from "node:path";
import type { Environment } from "../core/environment.js";
import type { Scanned } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { stateFolder } from "../io/environment.js";
import { digest } from "../util/digest.js";

/** Where verdicts are kept. They were paid for, so they lie outside the cache, which a new release discards. */

export const verdictFolder = (env: Environment): string => join(stateFolder(env), "verdicts");

export const verdictFileOf = ({ runtime, id, path, stream }: Session): string =>
  `${digest(`${runtime} ${id} ${stream ?? ""}`)}-${digest(path)}.json`;

/** Changes when the conversation does, but not when its log is only touched or given a title. */
export function stateOfLog({ facts: { profile, lastRun, coverage } }: Scanned): string {
  return `${profile.entries} ${lastRun?.span.time} ${lastRun?.span.offset ?? coverage.bytes}`;
}
