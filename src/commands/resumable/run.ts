import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { agentNamed } from "../../agents/registry.js";
import type { Counts, Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import type { History } from "../../core/history.js";
import type { Session } from "../../core/session.js";
import { chosenWorkspace } from "../../install/workspace.js";
import { streamAtomically } from "../../io/write.js";
import { inspectLock, type LockReport } from "../../locks/report.js";
import { doctorCommand } from "../../sessions/read.js";
import { copyIdOf } from "../../sessions/rescued-copy.js";
import { resumeCommand } from "../../sessions/resume-command.js";
import { selectStoredSession } from "../../sessions/select.js";
import { isOlder } from "../../util/versions.js";
import { CHANGES, type ChangeKind, Occurrences, PROBLEMS, type ProblemKind } from "./problems.js";
import { addSurroundings, type MachineObstacles } from "./surroundings.js";
import { type LogSurvey, noteBrokenLines, surveyLog } from "./survey.js";

const NO_RESCUE = {
  risk: "Try the resume. If it fails, start a new session.",
  blocks: "Have the agent go back to before the last call that worked, if it can, or start a new session.",
};

export interface ResumableOptions {
  selector: string;
  rescue?: boolean;
  /** For the copy, when the project has moved. */
  workspace?: string;
}

export interface Problem {
  kind: ProblemKind;
  severity: "blocks" | "risk";
  count: number;
  /** The first few places: line numbers, or sequence numbers in a log that has its own. */
  at: number[];
  detail: string;
  /** Null where `rescue_command` is the remedy. */
  remedy: string | null;
}

export interface Rescue {
  id: string;
  path: string;
  changes: { kind: ChangeKind; count: number; at: number[]; change: string; lost: string | null }[];
  /** False if the provider refuses the original for a reason that is not known, so the copy may fail too. */
  cause_known: boolean;
  resume_command: string | null;
}

export interface ResumableResult {
  ref: string;
  runtime: string;
  /** Nothing is known to block a resume. There may still be risks. */
  resumable: boolean;
  problems: Problem[];
  /** The provider's own words, if the session ended on an error. */
  last_error: string | null;
  /** A version newer than the session's, which mends most stored defects when it resumes. */
  update_to: string | null;
  workspace: string | null;
  lock: LockReport["classification"];
  bytes_by_kind: Counts | null;
  resume_command: string | null;
  /** Set when a repaired copy would help. */
  rescue_command: string | null;
  rescue: Rescue | null;
  coverage: Coverage;
}

/** A cause may start with an agent's name, whose case must stay. */
const asSentence = (cause: string): string =>
  `${cause.replace(/^(?:the|its) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;

function listProblems({ problems }: LogSurvey, { flaws }: MachineObstacles, canRescue: boolean): Problem[] {
  // A session at work has a call in flight and a line half written.
  const normalWhileOpen: readonly string[] = problems.get("session_open") ? ["unanswered_call", "torn_line"] : [];
  return (Object.keys(PROBLEMS) as ProblemKind[]).flatMap((kind) => {
    const found = problems.get(kind);
    if (!found || normalWhileOpen.includes(kind)) return [];
    const { severity, detail, remedy = canRescue ? null : NO_RESCUE[severity] } = PROBLEMS[kind];
    const mayBeChance = kind === "history_rejected" && found.count === 1;
    const flaw = flaws[kind];
    const words = flaw ? { detail: asSentence(flaw.cause), remedy: flaw.remedy } : { detail, remedy };
    return { kind, severity: mayBeChance ? "risk" : (flaw?.severity ?? severity), ...found, ...words };
  });
}

async function writeCopy(
  env: Environment,
  session: Session,
  { history, survey, recorded, moved }: { history: History; survey: LogSurvey; recorded?: string; moved?: string },
  { commandAfterMove }: MachineObstacles,
): Promise<Rescue> {
  const placeOf = (id: string): string => history.placeCopy(session, env, { id, workspace: moved ?? recorded });
  const first = copyIdOf(session);
  const isTaken = existsSync(placeOf(first)) || agentNamed(session.runtime).store.list(env, first).sessions.length > 0;
  const id = isTaken ? randomUUID() : first;
  const path = placeOf(id);
  const changes = new Occurrences<ChangeKind>();
  const has = (kind: ProblemKind): boolean => survey.problems.get(kind) !== undefined;
  const rejected = has("history_rejected") || has("refusal_repeats");
  const options = { id, workspace: moved, rejected, shorten: has("large_log") };
  await streamAtomically(path, (write) =>
    history.mend(session, options, {
      changed: (what, line) => changes.add(what, line),
      keep: (record) => write(`${JSON.stringify(record)}\n`),
    }),
  );
  noteBrokenLines(survey.coverage, changes);
  const changedContent = changes.list().some(({ kind }) => kind !== "bookkeeping" && kind !== "rejection");
  return {
    id,
    path,
    cause_known: !rejected || (changedContent && !has("refusal_repeats")),
    changes: changes.list().map((entry) => ({ ...entry, ...CHANGES[entry.kind] })),
    resume_command:
      moved === undefined && commandAfterMove
        ? commandAfterMove({ ...session, id, path })
        : resumeCommand({ ...session, id }, moved ?? recorded, env),
  };
}

/** Whether a resume will work, and if not, why. With `rescue` it writes a repaired copy; the original is only read. */
export async function resumable(env: Environment, options: ResumableOptions): Promise<ResumableResult> {
  if (options.workspace !== undefined && !options.rescue) throw new UsageError("--workspace needs --rescue");
  const moved = options.workspace === undefined ? undefined : chosenWorkspace(options.workspace, env);
  const session = selectStoredSession(options.selector, env);
  const runtime = agentNamed(session.runtime);
  if (session.parentId)
    throw new DoctorError(`${session.ref} is a child session. Ask about its parent, ${session.parentId}.`);
  const history = await runtime.history?.();
  if (options.rescue && !history)
    throw new DoctorError(`--rescue cannot write a ${runtime.title} session: no copy could be shown to resume there`);

  const lock = await inspectLock(env, session, { watchMs: 300 });
  const survey = surveyLog(session, history);
  const surroundings = await addSurroundings(env, survey, session, lock);
  const problems = listProblems(survey, surroundings, history !== undefined);
  const recorded = lock.workspace ?? undefined;
  const copyWouldHelp = problems.some((problem) => problem.remedy === null) && !options.rescue;
  return {
    ref: session.ref,
    runtime: runtime.name,
    resumable: problems.every((problem) => problem.severity !== "blocks"),
    problems,
    last_error: survey.lastError?.message ?? null,
    update_to:
      (survey.problems.get("history_rejected") && isOlder(survey.version, history?.mendedBy) && history?.mendedBy) ||
      null,
    workspace: lock.workspace,
    lock: lock.classification,
    bytes_by_kind: survey.bytesByKind,
    resume_command: lock.resume_command && (surroundings.commandAfterMove?.(session) ?? lock.resume_command),
    rescue_command: copyWouldHelp ? doctorCommand(["resumable", session.ref, "--rescue"], env) : null,
    rescue:
      options.rescue && history
        ? await writeCopy(env, session, { history, survey, recorded, moved }, surroundings)
        : null,
    coverage: survey.coverage,
  };
}
