import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, FileError } from "../../core/errors.js";
import type { Event } from "../../core/event.js";
import type { Session, Unreadable } from "../../core/session.js";
import { canonical } from "../../install/workspace.js";
import { chosenSession, type SessionChoice } from "../../sessions/current-session.js";
import { readSession } from "../../sessions/read.js";
import { familyOf } from "../../sessions/select.js";
import { Latest } from "../../util/latest.js";
import { inTurns } from "../../work/in-turns.js";
import { type Outline, outlineOf } from "../kit/event-outline.js";
import { type EvidenceFilter, eventFilter } from "./filter.js";

const DEFAULT_LIMIT = 80;
const MAIN = "main";

export interface EvidenceOptions extends SessionChoice, EvidenceFilter {
  workspace?: string;
  limit?: number;
}

export interface EvidenceResult {
  ref: string;
  runtime: string;
  workspace: string | null;
  limit: number;
  /** In order of time. `stream` is `main` or a child's id, and `seq` counts within it. */
  events: (Outline & { stream: string })[];
  /** The main stream, and the children that have an event here. */
  streams: { stream: string; ref: string; matched: number; shown: number }[];
  /** Events that passed the filters and did not fit. */
  omitted: { total: number; main: number; children: number };
  /** The coverage of the main session's log. */
  coverage: Coverage;
  /** Children whose logs could not be read, or not in full. */
  unreadable: Unreadable[];
}

interface Stream {
  name: string;
  ref: string;
  events: Latest<Outline>;
  coverage: Coverage;
  workspaces: Set<string>;
}

function readStream(session: Session, name: string, limit: number, passes: (event: Event) => boolean): Stream {
  const events = new Latest<Outline>(limit);
  const workspaces = new Set<string>();
  let turn = 0;
  const { sink } = inTurns({
    start: ({ number }) => {
      turn = number;
    },
    event(event) {
      if (event.kind === "session_info" && event.workspace) workspaces.add(event.workspace);
      if (passes(event)) events.add({ ...outlineOf(event), turn });
    },
  });
  const coverage = readSession(session, sink);
  return { name, ref: session.ref, events, coverage, workspaces };
}

function requireWorkspace(env: Environment, { ref, workspaces }: Stream, wanted: string): void {
  const [recorded, ...others] = new Set([...workspaces].map((workspace) => canonical(workspace, env)));
  if (recorded === undefined) throw new DoctorError(`${ref} records no workspace, so --workspace cannot be confirmed`);
  if (others.length > 0)
    throw new DoctorError(`the workspace of ${ref} is ambiguous: it records ${[recorded, ...others].join(" and ")}`);
  if (recorded !== canonical(wanted, env))
    throw new DoctorError(`${ref} belongs to the workspace ${recorded}, not to ${canonical(wanted, env)}`);
}

/** Equal shares of the room. What one does not need goes to the others. */
function shareOut(needs: readonly number[], room: number): number[] {
  const shares = needs.map(() => 0);
  const neediestLast = [...needs.entries()].sort(([, a], [, b]) => a - b);
  let left = room;
  for (const [rank, [index, need]] of neediestLast.entries()) {
    shares[index] = Math.min(need, Math.floor(left / (needs.length - rank)));
    left -= shares[index];
  }
  return shares;
}

/** The main session gets half of the limit and its children the other half, so that both appear. */
function allot([main = 0, ...children]: readonly number[], limit: number): number[] {
  const childrenNeed = children.reduce((sum, need) => sum + need, 0);
  const forMain = Math.min(main, Math.max(Math.ceil(limit / 2), limit - childrenNeed));
  return [forMain, ...shareOut(children, limit - forMain)];
}

/** A bounded timeline of what a session and its children did, without anything that was said. */
export async function evidence(env: Environment, options: EvidenceOptions = {}): Promise<EvidenceResult> {
  const passes = eventFilter(options);
  const limit = options.limit ?? DEFAULT_LIMIT;
  const session = chosenSession(options, env);
  const main = readStream(session, MAIN, limit, passes);
  if (options.workspace !== undefined) requireWorkspace(env, main, options.workspace);

  const streams = [main];
  const unreadable: Unreadable[] = [];
  for (const child of familyOf(session, env).slice(1)) {
    try {
      const stream = readStream(child, child.id, limit, passes);
      streams.push(stream);
      if (stream.coverage.corrupt_count > 0) unreadable.push({ path: child.path, error: "it has corrupt lines" });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      unreadable.push({ path: error.path, error: error.reason });
    }
  }
  const shares = allot(
    streams.map(({ events }) => events.total),
    limit,
  );
  const rows = streams.map(({ name, ref, events }, index) => ({
    stream: name,
    ref,
    matched: events.total,
    shown: shares[index] ?? 0,
  }));
  const [omittedMain = 0, ...omittedByChild] = rows.map(({ matched, shown }) => matched - shown);
  const omittedChildren = omittedByChild.reduce((sum, count) => sum + count, 0);
  return {
    ref: session.ref,
    runtime: session.runtime,
    workspace: [...main.workspaces].at(-1) ?? null,
    limit,
    events: streams
      .flatMap(({ name, events }, index) => events.last(shares[index]).map((event) => ({ stream: name, ...event })))
      .sort((a, b) => (a.time ?? "").localeCompare(b.time ?? "")),
    streams: rows.filter(({ stream, shown }) => stream === MAIN || shown > 0),
    omitted: { total: omittedMain + omittedChildren, main: omittedMain, children: omittedChildren },
    coverage: main.coverage,
    unreadable,
  };
}
