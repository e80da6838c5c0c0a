import type { Waste } from "../core/cost.js";
import { countBySeverity, type Finding, type Place, type Quote, type Severity } from "../core/finding.js";
import { INSTALL, type Remedy } from "../core/remedy.js";
import {
  abbreviateHome,
  formatCount,
  formatDuration,
  formatLeast,
  formatMoney,
  formatTokens,
  NOTICEABLE_MS,
  plural,
} from "../util/format.js";
import { describeEffect, instructionFor } from "../util/remedy-words.js";
import { clip, wrap, wrapCommand } from "./layout.js";
import type { Style } from "./style.js";

const LABEL_WIDTH = 10;
const OTHERS_SHOWN = 3;
const QUOTE_LABELS: Record<Quote["of"], string> = {
  command: "Command",
  call: "Call",
  error: "Error",
  output: "Output",
  agent: "Agent",
  user: "User",
  order: "Order",
  removed: "Removed",
  added: "Added",
  ending: "Ended by",
};

export function paintSeverity(severity: Severity, style: Style, width = 0): string {
  const paint = severity === "high" ? style.red : severity === "medium" ? style.yellow : style.cyan;
  return style.bold(paint(severity.toUpperCase().padEnd(width)));
}

/** "2 high, 1 low" */
export function describeSeverities(findings: readonly Pick<Finding, "severity">[]): string {
  const counts = Object.entries(countBySeverity(findings)).filter(([, count]) => count > 0);
  return counts.map(([severity, count]) => `${formatCount(count)} ${severity}`).join(", ");
}

export const describeEntries = ({ firstTurn, lastTurn }: Place): string =>
  firstTurn === lastTurn ? `entry ${lastTurn}` : `entries ${firstTurn}-${lastTurn}`;

/** What a problem cost, or "" if nothing worth a mention was measured. */
export function describeWaste({ tokens, wallMs, usd, priced_usd }: Waste): string {
  const unpriced = priced_usd ? formatLeast(priced_usd) : "no known price";
  const money = usd === null ? unpriced : usd < 0.005 ? formatMoney(usd) : `about ${formatMoney(usd)}`;
  const time = wallMs !== null && wallMs >= NOTICEABLE_MS ? [formatDuration(wallMs)] : [];
  return (tokens ? [`${formatTokens(tokens)} tokens`, ...time, money] : time).join(", ");
}

/** The one figure that says most: money, or else tokens, or else time. */
export function shortCost({ tokens, wallMs, usd, priced_usd }: Waste): string {
  if (priced_usd) return formatLeast(priced_usd);
  if (tokens) return usd === null ? `${formatTokens(tokens)} tokens` : formatMoney(usd);
  return wallMs !== null && wallMs >= NOTICEABLE_MS ? formatDuration(wallMs) : "";
}

/** Spaces that must not end a line are written as no-break spaces. */
function describePlace(place: Place, style: Style): string {
  const { sessionRef, workspace, lastTurn, time } = place;
  const entries = describeEntries(place).replace(" ", "\u00a0");
  return [
    sessionRef + (lastTurn === null ? "" : `, ${entries}`),
    workspace && abbreviateHome(workspace, style.home),
    time && `${time.slice(0, 16).replace("T", "\u00a0")}\u00a0UTC`,
  ]
    .filter(Boolean)
    .join(", ");
}

function describeOthers({ occurrences, evidence }: Finding): string {
  const first = evidence.places[0]?.sessionRef;
  const refs = evidence.sessionRefs.filter((ref) => ref !== first);
  if (refs.length === 0)
    return occurrences > 1 ? `${plural(occurrences - 1, "more time")}${first ? " in this session" : ""}` : "";
  const unlisted = refs.length > OTHERS_SHOWN ? ` and ${refs.length - OTHERS_SHOWN} more` : "";
  return `in ${plural(refs.length, "other session")}: ${refs.slice(0, OTHERS_SHOWN).join(", ")}${unlisted}`;
}

export const labelOf = (label: string, style: Style): string => `  ${style.dim(label.padEnd(LABEL_WIDTH))}`;

/** Ends these lines with "…". No word and no command is cut in half. */
function cutOff(lines: readonly string[], room: number): string[] {
  const pieces = [...lines.slice(0, -1), wrap(lines.at(-1) ?? "", room - 2)[0]].join(" ").split("`");
  const whole = pieces.length % 2 === 0 ? pieces.slice(0, -1) : pieces;
  return wrap(`${whole.join("`")} …`, room).slice(0, lines.length);
}

/** A labelled text, cut if it takes more than `most` lines. */
export function fieldOf(label: string, text: string, style: Style, most = Infinity): string[] {
  const room = style.width - LABEL_WIDTH - 2;
  const lines = text ? wrap(text, room) : [];
  const kept = lines.length > most ? cutOff(lines.slice(0, most), room) : lines;
  return kept.map((line, index) => labelOf(index === 0 ? label : "", style) + line);
}

export function quoteLines({ quotes = [] }: Finding, style: Style, { inOneLine = false } = {}): string[] {
  const room = inOneLine ? style.width - LABEL_WIDTH - 2 : Infinity;
  return quotes.flatMap(({ of, text }) => fieldOf(QUOTE_LABELS[of], clip(text, room), style));
}

export function prescriptionLines(label: string, remedy: Remedy, style: Style): string[] {
  const { target, text, workspace } = remedy;
  if (target === INSTALL) return fieldOf(label, `Install ${style.green(text)}.`, style);
  // A setting may not survive a line break.
  const lay = (line: string): string[] =>
    target.endsWith(".md") ? fieldOf("", line, style) : [labelOf("", style) + line];
  const instruction = instructionFor(remedy, workspace && abbreviateHome(workspace, style.home));
  return [...fieldOf(label, instruction, style), ...text.split("\n").flatMap(lay).map(style.green)];
}

/** A remedy that is in place is not asked for again. */
export function remedyLines({ remedy }: Finding, style: Style): string[] {
  if (!remedy) return [];
  const { effect, next, workspace } = remedy;
  if (!effect) return prescriptionLines("Remedy", remedy, style);
  const isLast = effect.verdict === "ineffective" && !next;
  return [
    ...fieldOf("Remedy", `${describeEffect(remedy, effect)}${isLast ? " We know no stronger remedy." : ""}`, style),
    ...(next ? prescriptionLines("Step up", { ...next, workspace }, style) : []),
  ];
}

export function findingLines(finding: Finding, style: Style): string[] {
  const { severity, title, description, nextAction, evidence, waste } = finding;
  const [place] = evidence.places;
  const where = place ? describePlace(place, style) : `the settings of ${finding.runtime}`;
  const others = describeOthers(finding);
  const cost = describeWaste(waste);
  return [
    ...wrap(style.bold(title), style.width, `${paintSeverity(severity, style)}  `),
    ...fieldOf("Where", where, style).map((line) => line.replaceAll("\u00a0", " ")),
    ...fieldOf("Evidence", description, style),
    ...quoteLines(finding, style),
    ...fieldOf("Also", others, style),
    ...fieldOf("Cost", cost && others ? `${cost}, in all` : cost, style),
    ...fieldOf("Next", nextAction, style),
    ...remedyLines(finding, style),
    ...wrapCommand(evidence.doctorCommand, style.width, labelOf("See", style)),
  ];
}
