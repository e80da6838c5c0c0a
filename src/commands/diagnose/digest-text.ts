import type { Cause, Finding } from "../../core/finding.js";
import { headlineOf } from "../../core/finding.js";
import { INSTALL, type Remedy } from "../../core/remedy.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import type { Digest } from "../../diagnosis/digest.js";
import {
  describeSeverities,
  describeWaste,
  fieldOf,
  labelOf,
  paintSeverity,
  quoteLines,
  remedyLines,
  shortCost,
} from "../../terminal/finding.js";
import { clip, displayWidth, oneLine, wrap, wrapCommand } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { severeShareOf } from "../../util/cause-words.js";
import { fileName } from "../../util/file-name.js";
import { formatCount, formatTimes, plural } from "../../util/format.js";
import { appliedLines } from "./applied-text.js";

/** If not every cause can be shown in full, this many lines are kept for causes of one line each. */
const ROOM_FOR_LIST = 4;
/** Only so many of the first causes may be told in full, and so need quotes. */
export const MOST_IN_FULL = 8;
const SEVERITY_WIDTH = 8;
const LONGEST_FOLDER = 16;
/** In a cause's one line, facts are dropped until this much of its title fits. */
const SHORTEST_TITLE = 30;

const headline = (cause: Cause): string => oneLine(headlineOf(cause));

function whenOf({ trend, last_seen }: Cause): string {
  const day = last_seen?.slice(0, 10);
  return trend === "gone" ? `gone since ${day}` : (trend ?? (day ? `last on ${day}` : ""));
}

const folderOf = (workspace: string): string => clip(oneLine(fileName(workspace)), LONGEST_FOLDER);

function foldersOf({ workspaces: [first = "", ...others] }: Cause): string {
  return folderOf(first) + (others.length > 0 ? ` +${others.length}` : "");
}

function severeNote(cause: Cause): string {
  const share = severeShareOf(cause);
  return share && ` (${share})`;
}

/** How often, where, at what cost, and since when. */
function factsOf(cause: Cause): string {
  const folders = foldersOf(cause);
  const seen = `${formatTimes(cause.times)}${severeNote(cause)} in ${plural(cause.sessions, "session")}${folders && ` (${folders})`}`;
  return [seen, describeWaste(cause.waste), whenOf(cause)].filter(Boolean).join("; ");
}

/** A short form of `factsOf`: as many facts as fit `room`, and at least one. */
function shortFactsOf(cause: Cause, room: number): string {
  const { times, sessions, waste, trend } = cause;
  const where = sessions > 1 ? plural(sessions, "session") : foldersOf(cause);
  const facts = [times > 1 && `${formatCount(times)}×${severeNote(cause)}`, where, shortCost(waste), trend].filter(
    Boolean,
  );
  while (facts.length > 1 && displayWidth(facts.join(", ")) > room) facts.pop();
  return facts.join(", ");
}

/** A setting is not right for everyone, and a harm has to be undone too, so the advice stays beside those. */
const needsNoAdvice = ({ target, effect }: Remedy, category: string): boolean =>
  !effect && !categoryNamed(category).isHarm && (target === INSTALL || target.endsWith(".md"));

/** To save room, the description is left out if there are several quotes, and the advice if the remedy needs none. */
function inFull(cause: Cause, finding: Finding, style: Style): string[] {
  const { description, nextAction, remedy, evidence } = finding;
  const quoted = quoteLines(finding, style, { inOneLine: true });
  const shown = clip(headline(cause), style.width - SEVERITY_WIDTH);
  return [
    paintSeverity(cause.severity, style, SEVERITY_WIDTH) + style.bold(shown),
    ...fieldOf("Seen", cause.sessions > 0 ? factsOf(cause) : `in the settings of ${finding.runtime}`, style),
    ...(quoted.length > 1 ? [] : fieldOf("Evidence", description, style, 2)),
    ...quoted,
    ...(remedy && needsNoAdvice(remedy, cause.category) ? [] : fieldOf("Next", nextAction, style, 5)),
    ...remedyLines(finding, style),
    ...wrapCommand(evidence.doctorCommand, style.width, labelOf("See", style)),
  ];
}

function inOneLine(cause: Cause, style: Style): string {
  const width = style.width - SEVERITY_WIDTH - 2;
  const facts = shortFactsOf(cause, width - Math.min(cause.title.length, SHORTEST_TITLE));
  const room = width - displayWidth(facts);
  const shown = clip(headline(cause), room);
  const gap = " ".repeat(Math.max(0, room - displayWidth(shown)) + 2);
  return `${paintSeverity(cause.severity, style, SEVERITY_WIDTH)}${shown}${gap}${style.dim(facts)}`.trimEnd();
}

function notShown(rest: readonly Cause[], style: Style): string[] {
  const note = `Not shown: ${describeSeverities(rest)} (--details, --severity, --category, --workspace).`;
  return rest.length > 0 ? wrap(note, style.width) : [];
}

function goneLine({ gone, period_start }: Digest, style: Style): string[] {
  const line = `Gone since ${period_start?.slice(0, 10)} (${gone.length}): ${gone.map(headline).join("; ")}`;
  return gone.length > 0 ? [style.green(clip(line, style.width))] : [];
}

/** The sections that fit `room` lines, each after a blank one: the first causes in full, and more in a line each. */
export function digestLines(
  digest: Digest,
  all: readonly Finding[],
  { room, listsAll }: { room: number; listsAll: boolean },
  style: Style,
): string[][] {
  const findings = new Map(all.map((finding) => [finding.signature, finding]));
  // A cause that its remedy holds is told by that remedy's line.
  const causes = digest.causes.filter(({ remedied }) => listsAll || !remedied);
  const closing = [...goneLine(digest, style), ...appliedLines(digest.remedies, style)];
  // The note on hidden causes is longest when all are hidden, so that much room is kept for it.
  const roomForRest = notShown(causes, style).length;
  let left = room - closing.length;
  const told = new Map<Cause, string[]>();
  for (const cause of causes.slice(0, MOST_IN_FULL)) {
    const finding = findings.get(cause.signatures[0] ?? "");
    if (!finding) continue;
    const lines = inFull(cause, finding, style);
    const others = causes.length - told.size - 1;
    const kept = others + closing.length === 0 ? 0 : 1 + Math.min(others, ROOM_FOR_LIST + roomForRest);
    if (lines.length + 1 + kept > left) break;
    told.set(cause, lines);
    left -= lines.length + 1;
  }
  const untold = causes.filter((cause) => !told.has(cause));
  const listed = listsAll || untold.length < left ? untold : untold.slice(0, Math.max(0, left - 1 - roomForRest));
  const list = listed.map((cause) => inOneLine(cause, style));
  return [...told.values(), [...list, ...notShown(untold.slice(listed.length), style), ...closing]];
}
