import { countBySeverity } from "../../core/finding.js";
import { findingLines } from "../../terminal/finding.js";
import { wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatCount, plural } from "../../util/format.js";
import { lockLines } from "../lock/text.js";
import { digestLines } from "./digest-text.js";
import { footer } from "./footer.js";
import type { Diagnosis } from "./run.js";

const SCREEN_LINES = 40;
const UNREADABLE_IN_DIGEST = 2;

function verdict({ findings, totals, baseline, filtered_out }: Diagnosis, style: Style): string {
  const sessions = plural(totals.sessions, "session");
  if (findings.length === 0) {
    if (totals.sessions === 0) return style.bold("No sessions to diagnose.");
    const kind = filtered_out !== undefined ? "such " : baseline.hidden > 0 ? "new " : "";
    return style.bold(style.green(`No ${kind}problems found in ${sessions}.`));
  }
  const affected = new Set(findings.flatMap(({ evidence }) => evidence.sessionRefs)).size;
  const where = affected === totals.sessions ? sessions : `${formatCount(affected)} of ${sessions}`;
  const counts = Object.entries(countBySeverity(findings)).flatMap(([severity, count]) =>
    count > 0 ? `${formatCount(count)} ${severity}` : [],
  );
  return style.bold(
    `${plural(findings.length, "problem")}${affected > 0 ? ` in ${where}` : ""}: ${counts.join(", ")}.`,
  );
}

function opening(diagnosis: Diagnosis, style: Style): string[][] {
  const lookedIn = `Looked in ${diagnosis.roots.map((root) => abbreviateHome(root, style.home)).join(", ")}.`;
  const preface = [
    ...wrap(`${style.bold("No agent logs were found on this machine.")} ${lookedIn}`, style.width),
    style.yellow("What follows is a diagnosis of bundled EXAMPLE sessions, not of yours."),
  ];
  return [
    diagnosis.examples ? preface : [],
    [verdict(diagnosis, style), ...(diagnosis.totals.sessions === 0 ? wrap(lookedIn, style.width) : [])],
  ];
}

const spaced = (sections: readonly string[][]): string[] =>
  sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));

/** With a digest, one screen; without, every finding in full. `hint` is a last line. */
export function renderDiagnosis(diagnosis: Diagnosis, style: Style, hint?: string): string[] {
  const { digest, findings, locks } = diagnosis;
  const start = opening(diagnosis, style);
  const end = [
    ...footer(diagnosis, style, digest && UNREADABLE_IN_DIGEST),
    ...(hint && findings.length > 0 ? [style.dim(hint)] : []),
  ];
  if (!digest) {
    const entries = findings.map((finding) => findingLines(finding, style));
    return spaced([...start, ...entries, ...locks.map((report) => lockLines(report, style)), end]);
  }
  const room = SCREEN_LINES - spaced([...start, end]).length;
  return spaced([
    ...start,
    ...digestLines(digest, findings, { room, listsAll: diagnosis.filtered_out !== undefined }, style),
    end,
  ]);
}
