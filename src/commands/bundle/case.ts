import { arch, release, type } from "node:os";
import type { Finding } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { VERSION } from "../../core/version.js";
import type { LayerCheck } from "../../install/checks/check.js";
import type { InstallReport } from "../../install/examine.js";
import type { Fix } from "../../install/settings/mend/plan.js";
import type { LockReport } from "../../locks/report.js";
import { formatBytes, plural } from "../../util/format.js";
import type { BundleReport, PossibleCause } from "./report.js";

/** A finding without its description, which may quote a command or a file's name. */
export type SharedFinding = Pick<
  Finding,
  "signature" | "severity" | "category" | "title" | "nextAction" | "occurrences" | "waste"
> & { doctorCommand: string };

/** All that is known of one problem. */
export interface Case {
  install: InstallReport;
  fixes: readonly Fix[];
  /** Empty when the bundle is about an install alone. */
  family: readonly Session[];
  findings: readonly SharedFinding[];
  lock?: LockReport;
  /** The version that wrote the session, and the provider's latest errors in its own words. */
  logged: { version?: string; errors: string[] };
}

const CONFIDENCE_ORDER = ["high", "medium", "low"];

export const versionOf = ({ checks }: InstallReport): string | undefined => checks[0]?.version;
export const describeSystem = (): string => `${type()} ${release()} ${arch()}, Node ${process.versions.node}`;

export function shareable(finding: Finding): SharedFinding {
  const { signature, severity, category, title, occurrences, waste, evidence } = finding;
  // A code span that the advice shares with the description is quoted from the log.
  const nextAction = finding.nextAction.replace(/`[^`]*`/g, (span) =>
    finding.description.includes(span) ? "the call" : span,
  );
  return {
    signature,
    severity,
    category,
    title,
    nextAction,
    occurrences,
    waste,
    doctorCommand: evidence.doctorCommand,
  };
}

function failedCheck({ layer, detail, confidence = "low", next = "", command, items = [] }: LayerCheck): PossibleCause {
  const invalid = items.flatMap(({ name, validation }) => (validation === "ok" ? [] : `${name}: ${validation}`));
  return { topic: layer, summary: `${layer}: ${invalid.join("; ") || detail}`, confidence, remedy: next, command };
}

/** What the session's own log confirms comes before what is wrong with the install today. */
function causesOf({ install, findings, lock }: Case): PossibleCause[] {
  const causes = findings.map(
    ({ category, title, severity, nextAction, doctorCommand }): PossibleCause => ({
      topic: category,
      summary: title,
      confidence: severity === "high" ? "high" : "medium",
      remedy: nextAction,
      command: doctorCommand,
    }),
  );
  if (lock && ["unsafe_mutation", "live_idle"].includes(lock.classification)) {
    const confidence = lock.classification === "unsafe_mutation" ? "high" : "low";
    causes.push({ topic: "lock", summary: lock.evidence.join(" "), confidence, remedy: lock.next_action });
  }
  causes.push(...install.checks.filter((check) => check.status === "fail").map(failedCheck));
  return causes.sort((a, b) => CONFIDENCE_ORDER.indexOf(a.confidence) - CONFIDENCE_ORDER.indexOf(b.confidence));
}

function doubtsOf({ lock }: Case): string[] {
  const { not_recorded = [], corrupt_count = 0, unknown_kinds = {} } = lock?.coverage ?? {};
  const unknown = Object.keys(unknown_kinds).length;
  return [
    "No credential, hook, server or network path was tested.",
    lock ? "The install was checked as it is now, and may have changed since the session." : "No session was named.",
    ...(not_recorded.length > 0 ? [`The log does not record: ${not_recorded.join(", ").replaceAll("_", " ")}.`] : []),
    ...(corrupt_count > 0 ? [`${plural(corrupt_count, "line")} of the log could not be read.`] : []),
    ...(unknown > 0 ? [`${plural(unknown, "kind")} of record could not be interpreted.`] : []),
  ];
}

/** The parts of the report that follow from the case. */
export function describeCase(known: Case): Omit<BundleReport, "symptom" | "redactions" | "lastResort"> {
  const { install, fixes, family, findings, lock, logged } = known;
  const crashes = install.checks.flatMap(({ files = [] }) => files);
  const failed = install.checks.filter((check) => check.status === "fail");
  const paths = [
    ...install.checks.map((check) => check.path),
    ...family.map((session) => session.path),
    lock?.lock_path,
  ];
  return {
    title: `${install.title}: support report`,
    causes: causesOf(known),
    evidence: [
      `${install.title} ${versionOf(install) ?? "of unknown version"} on ${describeSystem()}; agent-doctor ${VERSION}.`,
      ...(logged.version ? [`The session was written by ${logged.version}.`] : []),
      ...logged.errors.map((message) => `The provider said: ${message}`),
      ...crashes.map(({ path, bytes, modified_at }) => `Crash report ${path}: ${formatBytes(bytes)}, ${modified_at}.`),
      `checks.json: ${plural(install.checks.length, "check")} of the install, ${failed.length} failing.`,
      ...(lock
        ? [
            `findings.json: ${plural(findings.length, "finding")} in ${plural(family.length, "session")}.`,
            `lock.json: ${lock.classification}. ${lock.evidence.join(" ")}`,
          ]
        : []),
    ],
    paths: [...new Set(paths.flatMap((path) => path ?? []))],
    proposedFixes: fixes.map(({ path, changes }) => `In ${path}, ${changes.join("; ")}. The fix command can do this.`),
    uncertain: doubtsOf(known),
  };
}
