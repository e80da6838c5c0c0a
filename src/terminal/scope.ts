import type { Unreadable } from "../core/session.js";
import type { Scope } from "../diagnosis/reading/scope.js";
import { whyUnread } from "../sessions/unread.js";
import { abbreviateHome } from "../util/format.js";
import { wrap } from "./layout.js";
import type { Style } from "./style.js";

const UNREADABLE_SHOWN = 5;

export function describeScope(scope: Scope, sessions: number, style: Style): string {
  const isDuration = scope.since !== null && /^[\d.]+ ?[a-z]/i.test(scope.since) && !/ago$/.test(scope.since);
  const since = scope.since === null ? "" : `, since ${scope.since}${isDuration ? " ago" : ""}`;
  if (scope.kind === "selected") return "as selected";
  if (scope.kind === "latest") return "the latest, as none is recent";
  if (scope.kind === "workspace")
    return `${abbreviateHome(scope.workspace ?? "", style.home)}${since} (--all reads every session)`;
  return `every workspace${since}${scope.kind === "recent" && sessions > 0 ? ", as none is from this one" : ""}`;
}

export function movedLines(folder: string | undefined, style: Style): string[] {
  if (!folder) return [];
  const note = `None of the sessions read is from this folder, but some are from ${abbreviateHome(folder, style.home)}, which no longer exists. If the project was moved, \`agent-doctor check\` in it says how to resume them.`;
  return wrap(note, style.width);
}

/** A sentence on what could not be read. */
export function notRead(one: Unreadable, home: string): string {
  const file = abbreviateHome(one.path, home);
  return one.outrun_by ? `${whyUnread(one)} (${file}).` : `Not read: ${file}: ${whyUnread(one)}.`;
}

/** An agent that has outrun us is always named, and first. */
export function notReadLines(unreadable: readonly Unreadable[], style: Style, shown = UNREADABLE_SHOWN): string[] {
  const others = unreadable.filter(({ outrun_by }) => !outrun_by);
  const listed = [...unreadable.filter(({ outrun_by }) => outrun_by), ...others.slice(0, shown)];
  const notes = listed.map((one) => notRead(one, style.home));
  if (others.length > shown) notes.push(`${others.length - shown} more were not read; --json lists them.`);
  return notes.flatMap((note) => wrap(note, style.width));
}
