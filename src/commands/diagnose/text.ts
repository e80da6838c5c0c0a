import { type Finding, needsAction } from "../../core/finding.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import type { LockReport } from "../../locks/report.js";
import { describeSeverities, findingLines } from "../../terminal/finding.js";
import { spaced, wrap } from "../../terminal/layout.js";
import { lockLines } from "../../terminal/lock.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, formatCount, plural } from "../../util/format.js";
import { digestLines } from "./digest-text.js";
import { allUnreadable, footer } from "./footer.js";
import type { Diagnosis } from "./run.js";

const SCREEN_LINES = 40;
const UNREADABLE_IN_DIGEST = 2;
const REMEDIES_HINT = "In a project, `agent-doctor fix --remedies` shows the edits for its remedies.";

/** It counts what needs action: causes in a digest, and otherwise findings. */
function verdict(diagnosis: Diagnosis): string {
  const { findings, digest, totals, baseline, filtered_out } = diagnosis;
  const sessions = plural(totals.sessions, "session");
  const isPartial = allUnreadable(diagnosis).length > 0;
  if (findings.length === 0) {
    const kind = filtered_out !== undefined ? "such " : baseline.hidden > 0 ? "new " : "";
    if (totals.sessions === 0) return isPartial ? "No session could be read." : "No sessions to diagnose.";
    return `No ${kind}problems ${isPartial ? "in what could be read of" : "found in"} ${sessions}.`;
  }
  const entries =
    digest?.causes ??
    findings.map(({ severity, signature }) => ({ severity, remedied: false, signatures: [signature] }));
  const urgent = entries.filter(needsAction);
  if (urgent.length === 0) return `Nothing needs action in ${isPartial ? "what could be read of " : ""}${sessions}.`;
  const signatures = new Set(urgent.flatMap((entry) => entry.signatures));
  const refs = findings.flatMap(({ signature, evidence }) => (signatures.has(signature) ? evidence.sessionRefs : []));
  const affected = new Set(refs).size;
  const where = affected === totals.sessions ? sessions : `${formatCount(affected)} of ${sessions}`;
  return `${plural(urgent.length, "problem")}${affected > 0 ? ` in ${where}` : ""}: ${describeSeverities(urgent)}.`;
}

/** A remedy is for the agent's workspace, so the examples' cannot be applied. */
function remediesHint({ findings, examples }: Diagnosis, style: Style): string[] {
  const isOpen = findings.some(({ remedy }) => remedy && (!remedy.effect || remedy.next));
  return isOpen && !examples ? wrap(REMEDIES_HINT, style.width).map(style.dim) : [];
}

function opening(diagnosis: Diagnosis, style: Style, foundNoLogs = false): string[][] {
  const lookedIn = `Looked in ${diagnosis.roots.map((root) => abbreviateHome(root, style.home)).join(", ")}.`;
  const preface = [
    ...wrap(`${style.bold("No agent logs were found on this machine.")} ${lookedIn}`, style.width),
    ...wrap("What follows is a diagnosis of bundled EXAMPLE sessions, not of yours.", style.width).map(style.yellow),
  ];
  const isEmpty = diagnosis.totals.sessions === 0;
  const isWell = !isEmpty && diagnosis.findings.length + allUnreadable(diagnosis).length === 0;
  const said = wrap(verdict(diagnosis), style.width).map((line) => style.bold(isWell ? style.green(line) : line));
  return [foundNoLogs ? preface : [], [...said, ...(isEmpty ? wrap(lookedIn, style.width) : [])]];
}

/** The command that resumes a blocked session would only fail again. */
function unlessBlocked(report: LockReport, findings: readonly Finding[]): LockReport {
  const isBlocked = findings.some(
    ({ category, evidence }) => categoryNamed(category).blocksResume && evidence.sessionRefs.includes(report.ref),
  );
  return isBlocked ? { ...report, resume_command: null } : report;
}

interface Framing {
  /** A last line. */
  hint?: string;
  /** The diagnosis is of the examples, because the machine has no logs. */
  foundNoLogs?: boolean;
}

/** With a digest, one screen; without, every finding in full. */
export function renderDiagnosis(diagnosis: Diagnosis, style: Style, { hint, foundNoLogs }: Framing = {}): string[] {
  const { digest, findings, locks } = diagnosis;
  const start = opening(diagnosis, style, foundNoLogs);
  const end = [
    ...remediesHint(diagnosis, style),
    ...footer(diagnosis, style, digest && UNREADABLE_IN_DIGEST),
    ...(hint && findings.length > 0 ? [style.dim(hint)] : []),
  ];
  if (!digest) {
    const entries = findings.map((finding) => findingLines(finding, style));
    return spaced([
      ...start,
      ...entries,
      ...locks.map((report) => lockLines(unlessBlocked(report, findings), style)),
      end,
    ]);
  }
  const room = SCREEN_LINES - spaced([...start, end]).length;
  return spaced([
    ...start,
    ...digestLines(digest, findings, { room, listsAll: diagnosis.filtered_out !== undefined }, style),
    end,
  ]);
}
