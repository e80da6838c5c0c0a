import { hash } from "node:crypto";
import { FileError } from "../../core/errors.js";
import type { Finding, Place } from "../../core/finding.js";
import type { Session } from "../../core/session.js";
import { readSession } from "../../sessions/read.js";
import { groupBy } from "../../util/collections.js";
import { inTurns } from "../../work/in-turns.js";
import type { ExportSummary } from "../kit/redacted-export.js";
import type { ExportContext } from "./format.js";
import { StepBuilder, type TurnSteps } from "./steps.js";

/** A session as the open formats see it. */
export interface Trajectory {
  session: Session;
  version?: string;
  model?: string;
  turns: TurnSteps[];
  /** `callId` is the call that started it, where the log says. Each is read when it is written, and then let go. */
  children: { session: Session; callId?: string; read(): Trajectory }[];
  /** Each finding, with its first place in this session. */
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
  return hash("sha256", parts.join("\0")).slice(0, digits);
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

/** The summary is complete once every child has been read. */
export function readTrajectories(
  family: readonly Session[],
  { includeText, findings }: ExportContext,
): { root: Trajectory; summary: ExportSummary } {
  const [first, ...descendants] = family;
  if (!first) throw new Error("there is no session to export");
  const childrenOf = groupBy(descendants, ({ parentId }) => parentId ?? "");
  const placed = findings.flatMap((finding) =>
    [...groupBy(finding.evidence.places, ({ sessionRef }) => sessionRef).values()].flatMap((places) =>
      places.slice(0, 1).map((place) => ({ finding, place })),
    ),
  );
  const findingsOf = groupBy(placed, ({ place }) => place.sessionRef);
  const summary = { events: 0, redactions: [includeText ? WITH_TEXT : WITHOUT_TEXT, CREDENTIALS] };

  function read(session: Session): Trajectory {
    const builder = new StepBuilder(includeText);
    const turns = inTurns(builder);
    const starters = new Map<string, string>();
    const trajectory: Trajectory = {
      session,
      turns: builder.turns,
      children: [],
      findings: findingsOf.get(session.ref) ?? [],
      notRecorded: [],
      corruptLines: 0,
    };
    try {
      const coverage = readSession(session, (event) => {
        summary.events++;
        turns.sink(event);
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
    turns.finish();
    for (const child of childrenOf.get(session.id) ?? [])
      trajectory.children.push({ session: child, callId: starters.get(child.id), read: () => read(child) });
    childrenOf.delete(session.id);
    return trajectory;
  }

  return { root: read(first), summary };
}
