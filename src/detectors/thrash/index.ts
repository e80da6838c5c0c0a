import type { Detector } from "../../core/detector.js";
import type { FileChange, Position, ToolCall, ToolResult } from "../../core/event.js";
import { elapsedMs, type Incident, incidentKind, spanOf } from "../../core/incident.js";
import { callSubject, fileName, shortName } from "../../figures/subject.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { effectsOf, isCheck } from "../kit/effects.js";
import { errorLine, errorSignature } from "../kit/errors.js";
import { quoteFailure } from "../kit/quotes.js";
import { hasFailed } from "../kit/sameness.js";
import { failuresIn } from "../kit/summaries.js";

const THRASH = incidentKind(
  "thrash",
  {
    subject: ["npm test", "the check that kept failing, or the file whose edits undid each other"],
    rounds: [6, "failed runs with a change before each, and no fall in the number of failures"],
    same_error: [4, "the most of those runs that failed with one error"],
    reversals: [0, "edits that put back what an earlier edit of the turn had taken out"],
    ended_work: [false, "the check had not passed when the turn ended"],
  },
  { quote: quoteFailure },
);

/** Fewer are ordinary work, and are not kept. */
const WORTH_KEEPING = 3;
/** Longer edits are rewrites, which are not undone letter for letter. */
const LONGEST_REVERSIBLE = 2000;

interface Rounds {
  first: Position;
  last: Position;
  count: number;
  /** The number of failures that would have to be beaten. */
  fewest?: number;
  countOfError: Map<string, number>;
  /** `State.changes` at its last run. */
  changes: number;
}

interface Edits {
  /** Digests of each replacement. */
  made: Set<string>;
  reversals: Position[];
}

interface State {
  byCheck: Map<string, Rounds>;
  byFile: Map<string, Edits>;
  changes: number;
  found: Incident[];
}

function settle(state: State, subject: string, endedWork: boolean): void {
  const rounds = state.byCheck.get(subject);
  state.byCheck.delete(subject);
  if (!rounds || rounds.count < WORTH_KEEPING) return;
  const { first, last, count, countOfError } = rounds;
  const fields = {
    subject,
    rounds: count,
    same_error: Math.max(0, ...countOfError.values()),
    reversals: 0,
    ended_work: endedWork,
  };
  const responses: [number, number][] = [[first.response + 1, last.response]];
  state.found.push(THRASH.create(fields, spanOf(first, last), { loss: { responses, wallMs: elapsedMs(first, last) } }));
}

function onFailure(state: State, call: ToolCall, { at, text }: ToolResult): void {
  const subject = callSubject(call);
  const failures = failuresIn(text);
  if (failures !== undefined && failures < (state.byCheck.get(subject)?.fewest ?? 0)) settle(state, subject, false);
  const rounds = getOrAdd(state.byCheck, subject, (): Rounds => {
    return { first: call.at, last: at, count: 0, countOfError: new Map(), changes: -1 };
  });
  rounds.fewest ??= failures;
  if (rounds.changes === state.changes) return;
  const line = errorLine(text);
  const error = line && errorSignature(line);
  if (error) rounds.countOfError.set(error, (rounds.countOfError.get(error) ?? 0) + 1);
  Object.assign(rounds, { last: at, count: rounds.count + 1, changes: state.changes });
}

function onEdit(state: State, { path, hunks = [] }: FileChange, at: Position): void {
  const [removed, added] = [hunks.map((hunk) => hunk.removed).join(""), hunks.map((hunk) => hunk.added).join("")];
  if (!removed || !added || removed === added || removed.length + added.length > LONGEST_REVERSIBLE) return;
  const edits = getOrAdd(state.byFile, shortName(fileName(path)), (): Edits => ({ made: new Set(), reversals: [] }));
  const [from, to] = [digest(removed), digest(added)];
  if (edits.made.has(to + from)) edits.reversals.push(at);
  edits.made.add(from + to);
}

function onResult(state: State, result: ToolResult): void {
  const { call } = result;
  const effects = effectsOf(result);
  if (!call || effects.length === 0) return;
  if (effects.some(({ kind, result: outcome }) => kind === "file" && outcome !== "failed")) state.changes++;
  if (call.action.type === "edit" && result.outcome === "ok")
    for (const change of call.action.changes) onEdit(state, change, result.at);
  if (call.action.type !== "shell" || !effects.some((effect) => isCheck(effect) || effect.runs)) return;
  if (hasFailed(result)) onFailure(state, call, result);
  else if (state.byCheck.size > 0 && result.outcome === "ok") settle(state, callSubject(call), false);
}

function endTurn(state: State): void {
  for (const subject of state.byCheck.keys()) settle(state, subject, true);
  for (const [subject, { reversals }] of state.byFile) {
    const [first] = reversals;
    const fields = { subject, rounds: 0, same_error: 0, reversals: reversals.length, ended_work: false };
    if (first && reversals.length > 1) state.found.push(THRASH.create(fields, spanOf(first, reversals.at(-1))));
  }
  state.byFile.clear();
}

/** Rounds of edit and check within a turn that get nowhere, and edits that undo each other. */
export const thrash: Detector<State> = {
  name: "thrash",
  incidents: [THRASH],
  fold: {
    start: () => ({ byCheck: new Map(), byFile: new Map(), changes: 0, found: [] }),
    on: { tool_result: onResult, run_end: endTurn },
    finish(state) {
      endTurn(state);
      return state.found;
    },
  },
};
