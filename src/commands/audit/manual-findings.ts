import { sumWaste } from "../../core/cost.js";
import type { Environment } from "../../core/environment.js";
import { caught, DoctorError } from "../../core/errors.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Finding, type Place, severityRank } from "../../core/finding.js";
import { isObject, parseJson } from "../../core/json.js";
import { jsonFault } from "../../install/settings/load.js";
import { readTextOrPipe } from "../../io/files.js";
import { type ManualFinding, manualFindingSchema } from "../../runbooks/finding-schema.js";
import { isSafeCommandLine } from "../../runbooks/safe-command.js";
import { selectSession } from "../../sessions/select.js";
import { slug } from "../../util/slug.js";

const MAX_PROBLEMS_SHOWN = 20;

/** The audit that the findings were written for. */
export interface AuditContext {
  runbook: string;
  /** The last part of each signature: the week of the audit. */
  scope: string;
  members: readonly DiagnosedSession[];
  env: Environment;
}

type Complain = (message: string) => void;

/** A list, one finding, an object with `findings`, or one finding to a line. */
function readEntries(path: string): unknown[] {
  const text = readTextOrPipe(path);
  if (text.trim() === "") throw new DoctorError(`${path}: it is empty; [] means no findings`);
  const data = parseJson(text);
  if (data !== undefined) return [isObject(data) && "findings" in data ? data.findings : data].flat();
  const entries = text
    .trim()
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map(parseJson);
  if (entries.every(isObject)) return entries;
  const { line = 1, cause } = jsonFault(text);
  throw new DoctorError(`${path}:${line}: ${cause}`);
}

function auditedSession(selector: string, { members, env }: AuditContext, complain: Complain): DiagnosedSession[] {
  const named = caught(DoctorError, () => selectSession(selector, env));
  const isNamed = ({ session }: DiagnosedSession): boolean =>
    "id" in named && session.id === named.id && session.path === named.path;
  const member = members.find(isNamed);
  if (!member)
    complain(
      `evidence.sessionRefs: ${"id" in named ? `${selector} is not one of the audited sessions` : named.message}`,
    );
  return member ? [member] : [];
}

function completed(
  written: ManualFinding,
  members: readonly DiagnosedSession[],
  { runbook, scope }: AuditContext,
): Finding {
  const { severity, category, title, description, nextAction, evidence } = written;
  const turns = evidence.transcriptTurns?.toSorted((a, b) => a - b) ?? [];
  const places = members.map(
    ({ session, facts }, index): Place => ({
      sessionRef: session.ref,
      workspace: facts.profile.workspace ?? null,
      firstTurn: (index === 0 && turns[0]) || null,
      lastTurn: (index === 0 && turns.at(-1)) || null,
      offset: null,
      time: null,
    }),
  );
  return {
    signature: written.signature ?? [runbook, category, slug(title), scope].join(":"),
    severity,
    category,
    title,
    description,
    nextAction,
    suggestedFix: written.suggestedFix ?? { type: "diagnosis" },
    evidence: { metrics: {}, ...evidence, sessionRefs: places.map((place) => place.sessionRef), places },
    runtime: members[0]?.session.runtime ?? "",
    runbook,
    occurrences: places.length,
    waste: sumWaste([]),
  };
}

function validated(entry: unknown, context: AuditContext, complain: Complain): Finding[] {
  const { data, error } = manualFindingSchema.safeParse(entry, {
    error: ({ input }) => (input === undefined ? "it is missing" : undefined),
  });
  for (const { path, message } of error?.issues ?? []) complain([path.join("."), message].filter(Boolean).join(": "));
  if (!data) return [];
  if (!isSafeCommandLine(data.evidence.doctorCommand))
    complain(
      "evidence.doctorCommand: it must be one agent-doctor command that only reads, with no pipe or redirection",
    );
  const members = data.evidence.sessionRefs.flatMap((selector) => auditedSession(selector, context, complain));
  return [completed(data, [...new Set(members)], context)];
}

/** The earlier finding keeps its words. It gains the other's sessions, and the higher severity. */
function merged(first: Finding, other: Finding): Finding {
  const { sessionRefs, places } = first.evidence;
  const added = other.evidence.places.filter(({ sessionRef }) => !sessionRefs.includes(sessionRef));
  return {
    ...first,
    severity: severityRank(other.severity) > severityRank(first.severity) ? other.severity : first.severity,
    occurrences: first.occurrences + added.length,
    evidence: {
      ...first.evidence,
      sessionRefs: [...sessionRefs, ...added.map((place) => place.sessionRef)],
      places: [...places, ...added],
    },
  };
}

/** Adds the findings of a file to those that the checks made. One mistake refuses the file, and all are named. */
export function addManualFindings(
  measured: readonly Finding[],
  path: string,
  context: AuditContext,
): { findings: Finding[]; submitted: { count: number; duplicates: number } } {
  const problems: string[] = [];
  const written = readEntries(path).flatMap((entry, index) =>
    validated(entry, context, (message) => problems.push(`${path}: finding ${index + 1}: ${message}`)),
  );
  const unshown = problems.splice(MAX_PROBLEMS_SHOWN).length;
  if (unshown > 0) problems.push(`and ${unshown} more`);
  if (problems.length > 0) throw new DoctorError(problems.join("\n"));

  const bySignature = new Map<string, Finding>();
  for (const finding of [...measured, ...written]) {
    const earlier = bySignature.get(finding.signature);
    bySignature.set(finding.signature, earlier ? merged(earlier, finding) : finding);
  }
  const duplicates = measured.length + written.length - bySignature.size;
  return { findings: [...bySignature.values()], submitted: { count: written.length, duplicates } };
}
