import { type Finding, type Place, type Severity, sumWaste, type Waste } from "../core/finding.js";
import { abbreviateHome, formatDuration, formatMoney, formatTokens, NOTICEABLE_MS, plural } from "../util/format.js";
import { wrap, wrapCommand } from "./layout.js";
import type { Style } from "./style.js";

const LABEL_WIDTH = 10;
const OTHERS_SHOWN = 3;

function paintSeverity(severity: Severity, style: Style): string {
  const paint = severity === "high" ? style.red : severity === "medium" ? style.yellow : style.cyan;
  return style.bold(paint(severity.toUpperCase()));
}

/** What it cost, or "" if nothing worth a mention was measured. */
export function describeWaste({ tokens, wallMs, usd }: Waste): string {
  const money = usd === null ? "no known price" : usd < 0.005 ? formatMoney(usd) : `about ${formatMoney(usd)}`;
  const time = wallMs !== null && wallMs >= NOTICEABLE_MS ? [formatDuration(wallMs)] : [];
  return (tokens ? [`${formatTokens(tokens)} tokens`, ...time, money] : time).join(", ");
}

function describePlace({ sessionRef, workspace, firstTurn, lastTurn, time }: Place, style: Style): string {
  const entries = firstTurn === lastTurn ? `entry\u00a0${lastTurn}` : `entries\u00a0${firstTurn}-${lastTurn}`;
  return [
    sessionRef + (lastTurn === null ? "" : `, ${entries}`),
    workspace && abbreviateHome(workspace, style.home),
    time && `${time.slice(0, 16).replace("T", "\u00a0")}\u00a0UTC`,
  ]
    .filter(Boolean)
    .join(", ");
}

function describeOthers(findings: readonly Finding[]): string {
  const occurrences = findings.reduce((sum, finding) => sum + finding.occurrences, 0);
  const [first, ...refs] = new Set(
    findings.flatMap(({ evidence }) => [
      ...evidence.places.slice(0, 1).map((place) => place.sessionRef),
      ...evidence.sessionRefs,
    ]),
  );
  if (refs.length === 0)
    return occurrences > 1 ? `${plural(occurrences - 1, "more time")}${first ? " in this session" : ""}` : "";
  const unlisted = refs.length > OTHERS_SHOWN ? ` and ${refs.length - OTHERS_SHOWN} more` : "";
  return `in ${plural(refs.length, "other session")}: ${refs.slice(0, OTHERS_SHOWN).join(", ")}${unlisted}`;
}

/** One entry for findings of the same check. The first is told in full, and the rest are counted. */
export function findingLines(findings: readonly Finding[], style: Style): string[] {
  const [finding] = findings;
  if (!finding) return [];
  const { severity, title, description, nextAction, evidence } = finding;
  const lead = (label: string): string => `  ${style.dim(label.padEnd(LABEL_WIDTH))}`;
  const field = (label: string, text: string): string[] => (text ? wrap(text, style.width, lead(label)) : []);
  const [place] = evidence.places;
  const cost = describeWaste(sumWaste(findings.map(({ waste }) => waste)));
  const others = describeOthers(findings);
  return [
    ...wrap(style.bold(title), style.width, `${paintSeverity(severity, style)}  `),
    ...field("Where", place ? describePlace(place, style) : `the settings of ${finding.runtime}`).map((line) =>
      line.replaceAll("\u00a0", " "),
    ),
    ...field("Evidence", description),
    ...field("Also", others),
    ...field("Cost", cost && others ? `${cost}, in all` : cost),
    ...field("Next", nextAction),
    ...wrapCommand(evidence.doctorCommand, style.width, lead("See")),
  ];
}
