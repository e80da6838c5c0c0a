import type { Environment } from "../core/environment.js";
import type { Scanned } from "../core/facts.js";
import type { Unreadable } from "../core/session.js";
import { listFolder } from "../io/files.js";
import type { Kept } from "./opinion.js";
import { verdictFileOf, verdictFolder } from "./verdict-place.js";

/** The verdicts on those of the sessions that have any. Most runs find none, and so never load the file's schema. */
export async function keptVerdicts<Member extends Scanned>(
  members: readonly Member[],
  env: Environment,
  unreadable: Unreadable[],
): Promise<Map<Member, Kept>> {
  if (members.length === 0) return new Map();
  const names = new Set(listFolder(verdictFolder(env)).map(({ name }) => name));
  const judged = names.size === 0 ? [] : members.filter(({ session }) => names.has(verdictFileOf(session)));
  if (judged.length === 0) return new Map();
  const { readVerdicts } = await import("./verdict-file.js");
  return new Map(judged.map((member) => [member, readVerdicts(member, env, unreadable)]));
}
