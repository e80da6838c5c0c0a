import { createHash } from "node:crypto";
import { FileError } from "../../core/errors.js";
import type { Finding, Place } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { readSession } from "../../sessions/read.js";
import type { ExportContext, ExportSummary } from "./format.js";
import { StepBuilder, type Turn } from "./steps.js";

/** A session as the open formats see it. */
export interface Trajectory {
  session: Session;
  version?: string;
  model?: string;
  turns: Turn[];
  /** `callId` is the call that started it, where the log says. */
  children: { trajectory: Trajectory; callId?: string }[];
  /** Each with its first place in this session. */
  findings: { finding: Finding; place: Place }[];
  notRecorded: string[];
  corruptLines: number;
  /** Why a child's log could not be read. */
  unreadable?: string;
}

const CREDENTIALS = "Credentials are replaced by the name of their kind, and reasoning is left out.";
const WITHOUT_TEXT = "Prompts, answers, tool arguments and tool output are left out.";
const WITH_TEXT = "Prompts, answers, tool arguments and tool output are included.";

/** The same parts always give the same id, so that a second export replaces the first. */
export function stableId(digits: number, ...parts: (string | number)[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, digits);
}

/** A description may quote a command, so it counts as text. */
export function findingFields(finding: Finding, includeText: boolean): Record<string, string | number | undefined> {
  const { signature, severity, category, title, description, occurrences, waste } = finding;
  const wasted = { wasted_tokens: waste.tokens ?? undefined, wasted_ms: waste.wallMs ?? undefined };
  return {
    signature,
    severity,
    category,
    title,
    description: includeText ? description : undefined,
    occurrences,
    ...wasted,
  };
}

export function readTrajectories(
  family: readonly Session[],
  { includeText, findings }: ExportContext,
): { root: Trajectory; summary: ExportSummary } {
  const seen = new Set<Session>();
  let events = 0;

  function read(session: Session): Trajectory {
    seen.add(session);
    const builder = new StepBuilder(includeText);
    const starters = new Map<string, string>();
    const own = findings.flatMap((finding) => {
      const place = finding.evidence.places.find(({ sessionRef }) => sessionRef === session.ref);
      return place ? { finding, place } : [];
    });
    const trajectory: Trajectory = {
      session,
      turns: builder.turns,
      children: [],
      findings: own,
      notRecorded: [],
      corruptLines: 0,
    };
    try {
      const coverage = readSession(session, (event) => {
        events++;
        builder.add(event);
        if (event.kind === "child_link" && event.callId && !starters.has(event.childId))
          starters.set(event.childId, event.callId);
        if (event.kind === "session_info") trajectory.version ??= event.version;
        if (event.kind === "session_info" || event.kind === "model_attempt") trajectory.model ??= event.model;
      });
      trajectory.notRecorded = coverage.not_recorded;
      trajectory.corruptLines = coverage.corrupt_count;
    } catch (error) {
      if (session === family[0] || !(error instanceof FileError)) throw error;
      trajectory.unreadable = error.reason;
    }
    for (const child of family) {
      if (child.parentId !== session.id || seen.has(child)) continue;
      trajectory.children.push({ trajectory: read(child), callId: starters.get(child.id) });
    }
    return trajectory;
  }

  const [first] = family;
  if (!first) throw new Error("there is no session to export");
  const root = read(first);
  return { root, summary: { events, redactions: [includeText ? WITH_TEXT : WITHOUT_TEXT, CREDENTIALS] } };
}
