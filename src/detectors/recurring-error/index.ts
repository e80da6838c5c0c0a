import type { Detector } from "../../core/detector.js";
import type { ToolCall, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { type Pointer, pointTo, type Span, spanAt, spanOver } from "../../core/place.js";
import type { Turn } from "../../core/work.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { detailIn } from "../../work/causes.js";
import { callSubject } from "../../work/names.js";
import { stepsOfCall } from "../../work/shell/steps.js";
import { callKey } from "../kit/sameness.js";
import { type Kind, kindOf, showsError } from "./kind.js";

const RECURRING = incidentKind("recurring", {
  cause: [
    "missing_program",
    "missing_program, missing_module, permission, credentials, network, shell_syntax, bad_flag, wrong_folder, wrong_path, unread_file, edit_mismatch, tool_fault, failing_check or other",
  ],
  subject: ["python", "what is missing, or else the program or tool that failed"],
  instead: ["python3", "for a missing program, one with a like name that has worked"],
  detail: ["--job", "for bad_flag the option, and for shell_syntax zsh_glob, if every error was of that"],
  call: ["gh run", "the program and task that failed, if it was always the same"],
  ending_entry: [40, "the entry at which that program and task worked, after the last error"],
  count: [5, "how often the error came"],
  turns: [3, "in how many turns"],
  calls: [2, "from how many different calls"],
  blocked: [2, "the turns in which no later call of that program worked"],
  last_turn: [true, "it came in the latest turn"],
});

interface Series extends Kind {
  parts: Span[];
  responses: [number, number][];
  calls: Set<string>;
  turns: number;
  lastTurn: number;
  blocked: number;
  instead?: string;
  /** What the errors had in common. Null once two differ. */
  detail?: string | null;
  call?: string | null;
  ending?: Pointer;
}

interface State {
  workspace?: string;
  series: Map<string, Series>;
  turn: number;
  /** The errors of this turn, each with the program that has not worked since. */
  unresolved: Map<Series, string>;
}

/** `python3` for `python`, `gtimeout` for `timeout`. */
function standInFor(missing: string, call: ToolCall): string | undefined {
  const programs = stepsOfCall(call).map(({ program }) => program);
  return programs.find(
    (name) => name === `g${missing}` || (name !== missing && name.replace(/[\d.]{1,6}$/, "") === missing),
  );
}

const inCommon = (earlier: string | null | undefined, next: string | undefined): string | null =>
  next !== undefined && (earlier === undefined || earlier === next) ? next : null;

function onResult(state: State, result: ToolResult): void {
  const { call } = result;
  if (!call) return;
  if (!showsError(result, call)) {
    if (state.unresolved.size === 0 || result.outcome !== "ok") return;
    const worked = callSubject(call);
    for (const [series, subject] of state.unresolved) {
      if (series.cause === "missing_program") series.instead ??= standInFor(series.subject, call);
      if (subject !== worked) continue;
      state.unresolved.delete(series);
      if (series.call === worked) series.ending = pointTo(call);
    }
    return;
  }
  const kind = kindOf(result, call, state.workspace);
  if (!kind) return;
  const series = getOrAdd(state.series, kind.key, (): Series => {
    return { ...kind, parts: [], responses: [], calls: new Set(), turns: 0, lastTurn: -1, blocked: 0 };
  });
  series.parts.push(spanAt(result));
  series.responses.push([call.at.response, call.at.response]);
  series.calls.add(digest(callKey(call)));
  if (series.lastTurn !== state.turn) series.turns++;
  series.lastTurn = state.turn;
  series.detail = inCommon(series.detail, detailIn(result.text, series.cause));
  series.call = inCommon(series.call, callSubject(call));
  series.ending = undefined;
  state.unresolved.set(series, callSubject(call));
}

function endTurn({ unresolved }: State, { turn }: { turn: Turn }): void {
  if (turn.outcome !== "open") for (const series of unresolved.keys()) series.blocked++;
  unresolved.clear();
}

function incidentOf(
  {
    cause,
    subject,
    identity,
    parts,
    responses,
    calls,
    turns,
    lastTurn,
    blocked,
    instead,
    detail,
    call,
    ending,
  }: Series,
  turn: number,
): Incident {
  const fields = {
    cause,
    subject,
    instead: instead ?? null,
    detail: detail ?? null,
    call: call ?? null,
    ending_entry: ending?.entry ?? null,
    count: parts.length,
    turns,
    calls: calls.size,
    blocked,
    last_turn: lastTurn === turn,
  };
  return RECURRING.create(fields, { ...spanOver(parts), ending }, { parts, identity, loss: { responses } });
}

/** One error that keeps coming from the machine or from a habit, across calls and turns. */
export const recurringError: Detector<State> = {
  name: "recurring-error",
  incidents: [RECURRING],
  categories: {
    recurring_error: {
      part: "tools",
      hook: {
        when: "result",
        from: "medium",
        toModel:
          "This error has come several times in this session. Find its cause before you go on, and tell the user if only they can remove it.",
      },
    },
  },
  fold: {
    start: () => ({ series: new Map(), turn: 0, unresolved: new Map() }),
    on: {
      session_info(state, { workspace }) {
        state.workspace ??= workspace;
      },
      tool_result: onResult,
      turn_start: (state) => void state.turn++,
      turn_end: endTurn,
    },
    finish: ({ series, turn }) =>
      [...series.values()].filter(({ parts }) => parts.length > 1).map((one) => incidentOf(one, turn)),
  },
};
