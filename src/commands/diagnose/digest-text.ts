import { countBySeverity, type Finding } from "../../core/finding.js";
import type { Cause, Digest } from "../../diagnosis/digest.js";
import { fileName } from "../../figures/subject.js";
import {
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
import { formatCount, plural } from "../../util/format.js";

/** The lines that are kept for causes in one line each, where not all can be told in full. */
const ROOM_FOR_LIST = 4;
/** Only so many of the first causes may be told in full, and so need quotes. */
export const MOST_IN_FULL = 8;
const SEVERITY_WIDTH = 8;
const LONGEST_FOLDER = 16;

export const headlineOf = ({ title, subject }: Cause): string => oneLine(subject ? `${title}: ${subject}` : title);

function whenOf({ trend, last_seen }: Cause): string {
  const day = last_seen?.slice(0, 10);
  return trend === "gone" ? `gone since ${day}` : (trend ?? (day ? `last on ${day}` : ""));
}

const folderOf = (workspace: string): string => clip(oneLine(fileName(workspace)), LONGEST_FOLDER);

/** How often, where, at what cost, and since when. */
function factsOf(cause: Cause, isShort: boolean): string {
  const { times, sessions, workspaces, waste } = cause;
  const [first = ""] = workspaces;
  const folders = folderOf(first) + (workspaces.length > 1 ? ` +${workspaces.length - 1}` : "");
  const facts = isShort
    ? [
        times > 1 && `${formatCount(times)}×`,
        sessions > 1 ? plural(sessions, "session") : folders,
        shortCost(waste),
        cause.trend,
      ]
    : [
        `${times === 1 ? "once" : plural(times, "time")} in ${plural(sessions, "session")}${first && ` (${folders})`}`,
        describeWaste(waste),
        whenOf(cause),
      ];
  return facts.filter(Boolean).join(isShort ? ", " : "; ");
}

/** Quotes stand for the description, and a remedy for the advice. */
function inFull(cause: Cause, finding: Finding, style: Style): string[] {
  const { description, nextAction, remedy, evidence } = finding;
  const quoted = quoteLines(finding, style, { inOneLine: true });
  const headline = clip(headlineOf(cause), style.width - SEVERITY_WIDTH);
  return [
    paintSeverity(cause.severity, style, SEVERITY_WIDTH) + style.bold(headline),
    ...fieldOf("Seen", cause.sessions > 0 ? factsOf(cause, false) : `in the settings of ${finding.runtime}`, style),
    ...(quoted.length > 1 ? [] : fieldOf("Evidence", description, style, 2)),
    ...quoted,
    ...(remedy ? remedyLines(finding, style) : fieldOf("Next", nextAction, style, 2)),
    ...wrapCommand(evidence.doctorCommand, style.width, labelOf("See", style)),
  ];
}

function inOneLine(cause: Cause, style: Style): string {
  const facts = factsOf(cause, true);
  const room = style.width - SEVERITY_WIDTH - displayWidth(facts) - 2;
  const headline = clip(headlineOf(cause), room);
  const gap = " ".repeat(Math.max(0, room - displayWidth(headline)) + 2);
  return `${paintSeverity(cause.severity, style, SEVERITY_WIDTH)}${headline}${gap}${style.dim(facts)}`.trimEnd();
}

function leftOut(rest: readonly Cause[], findings: ReadonlyMap<string, Finding>, style: Style): string[] {
  if (rest.length === 0) return [];
  const hidden = rest.flatMap(({ signatures }) => signatures.flatMap((signature) => findings.get(signature) ?? []));
  const counts = Object.entries(countBySeverity(hidden)).flatMap(([name, count]) =>
    count > 0 ? `${formatCount(count)} ${name}` : [],
  );
  return wrap(`Left out: ${counts.join(", ")} (--details, --severity, --category, --workspace).`, style.width);
}

function goneLine({ gone, period_start }: Digest, style: Style): string[] {
  const line = `Gone since ${period_start?.slice(0, 10)} (${gone.length}): ${gone.map(headlineOf).join("; ")}`;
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
  const { causes } = digest;
  const gone = goneLine(digest, style);
  // The line on what is left out is never longer than for all causes.
  const roomForRest = leftOut(causes, findings, style).length;
  let left = room - gone.length;
  const told = new Map<Cause, string[]>();
  let lacksRemedy = false;
  for (const cause of causes.slice(0, MOST_IN_FULL)) {
    const finding = findings.get(cause.signatures[0] ?? "");
    // Where not all fit, the room goes to what can be pasted.
    if (!finding || (lacksRemedy && !finding.remedy && causes.length > ROOM_FOR_LIST)) continue;
    const lines = inFull(cause, finding, style);
    const others = causes.length - told.size - 1;
    const kept = others + gone.length === 0 ? 0 : 1 + Math.min(others, ROOM_FOR_LIST + roomForRest);
    if (lines.length + 1 + kept > left) break;
    told.set(cause, lines);
    left -= lines.length + 1;
    lacksRemedy ||= !finding.remedy;
  }
  const untold = causes.filter((cause) => !told.has(cause));
  const listed = listsAll || untold.length < left ? untold : untold.slice(0, Math.max(0, left - 1 - roomForRest));
  const list = listed.map((cause) => inOneLine(cause, style));
  return [...told.values(), [...list, ...leftOut(untold.slice(listed.length), findings, style), ...gone]];
}
