import type { Detector } from "../../core/detector.js";
import type { Position } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { type Pointer, pointerAt, type Span, spanOf, spanOver } from "../../core/place.js";
import type { Change, Deed, Turn } from "../../core/work.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { textsOf } from "../../work/changes/index.js";
import { countsIn } from "../../work/checks/output.js";
import { type Clock, tick } from "../../work/clock.js";
import { errorLine, errorSignature } from "../../work/errors.js";
import { isProduct } from "../../work/paths.js";

const THRASH = incidentKind("thrash", {
  subject: ["npm test", "the check that kept failing, or the file whose edits undid each other"],
  rounds: [6, "failed runs with a change before each, and no fall in the number of failures"],
  same_error: [4, "the most of those runs that failed with one error"],
  reversals: [0, "edits that put back what an earlier edit of the turn had taken out"],
  ended_work: [false, "the check had not passed when the agent left it"],
});

/** Fewer are ordinary work, and are not kept. */
const WORTH_KEEPING = 3;
/** Longer edits are rewrites, which are not undone letter for letter. */
const LONGEST_REVERSIBLE = 2000;
/** After so many turns that change code and do not run a check, the agent has left it. */
const TURNS_OF_LEAVING = 3;

interface Rounds {
  subject: string;
  first: Position;
  last: Position;
  /** The working time at the first and the last run. */
  firstMs: number;
  lastMs: number;
  evidence: Pointer;
  count: number;
  /** The number of failures that would have to be beaten. */
  fewest?: number;
  countOfError: Map<string, number>;
  /** `State.changes` at its last run. */
  changes: number;
  family: string;
  /** The keys of other commands that have shown its failure. */
  aliases: string[];
  /** The turns since its last run that changed code. */
  turnsLeftOut: number;
}

interface State {
  byCheck: Map<string, Rounds>;
  /** `made` holds a digest of each replacement. */
  byFile: Map<string, { subject: string; made: Set<string>; reversals: Span[] }>;
  changes: number;
  clock: Clock;
  found: Incident[];
}

function settle(state: State, key: string, ended_work: boolean): void {
  const rounds = state.byCheck.get(key);
  state.byCheck.delete(key);
  if (!rounds || rounds.count < WORTH_KEEPING) return;
  const { subject, first, last, evidence, count, countOfError } = rounds;
  const fields = {
    subject,
    rounds: count,
    same_error: Math.max(0, ...countOfError.values()),
    reversals: 0,
    ended_work,
  };
  const responses: [number, number][] = [[first.response + 1, last.response]];
  state.found.push(
    THRASH.create(fields, spanOf(first, last, evidence), {
      loss: { responses, wallMs: rounds.lastMs - rounds.firstMs },
    }),
  );
}

interface Run {
  key: string;
  /** What its spellings share: the kind of a check, or the name of a script. */
  family: string;
  name: string;
  output: string;
}

/** One failure is one series of rounds, whichever spelling or part of a check shows it. */
function keyOfSeries({ byCheck }: State, { key, family }: Run, error: string | undefined): string {
  if (byCheck.has(key) || !error) return key;
  return [...byCheck].find(([, rounds]) => rounds.family === family && rounds.countOfError.has(error))?.[0] ?? key;
}

function onFailure(state: State, { at, from, callId }: Deed, run: Run): void {
  const { key: ownKey, family, name: subject, output } = run;
  const evidence = pointerAt("tool_result", from, callId);
  const line = errorLine(output);
  const error = line && errorSignature(line);
  const key = keyOfSeries(state, run, error);
  // Counts of different commands cannot be compared.
  const failures = (key === ownKey && countsIn(output).failed) || undefined;
  if (failures !== undefined && failures < (state.byCheck.get(key)?.fewest ?? 0)) settle(state, key, false);
  const rounds = getOrAdd(state.byCheck, key, (): Rounds => {
    return {
      subject,
      first: from,
      last: at,
      firstMs: state.clock.workedMs,
      lastMs: state.clock.workedMs,
      evidence,
      count: 0,
      countOfError: new Map(),
      changes: -1,
      family,
      aliases: [],
      turnsLeftOut: 0,
    };
  });
  if (key !== ownKey && !rounds.aliases.includes(ownKey)) rounds.aliases.push(ownKey);
  rounds.turnsLeftOut = 0;
  rounds.fewest ??= failures;
  if (rounds.changes === state.changes) return;
  if (error) rounds.countOfError.set(error, (rounds.countOfError.get(error) ?? 0) + 1);
  Object.assign(rounds, {
    last: at,
    lastMs: state.clock.workedMs,
    evidence,
    count: rounds.count + 1,
    changes: state.changes,
  });
}

function onChange(state: State, change: Change): void {
  const { file, result, at } = change;
  if (!file || result === "failed") return;
  if (isProduct(file.role)) state.changes++;
  const { removed, added } = textsOf(change);
  if (removed === added || change.hidesOldText || removed.length + added.length > LONGEST_REVERSIBLE) return;
  const edits = getOrAdd(state.byFile, file.key, () => ({
    subject: file.name,
    made: new Set<string>(),
    reversals: [],
  }));
  const [from, to] = [digest(removed), digest(added)];
  if (edits.made.has(to + from))
    edits.reversals.push(spanOf(at, at, pointerAt("tool_call", change.from, change.callId)));
  edits.made.add(from + to);
}

function onPass(state: State, passed: string): void {
  for (const [key, { aliases }] of state.byCheck)
    if (key === passed || aliases.includes(passed)) settle(state, key, false);
}

function onTurnEnd(state: State, { start, firstChange }: Turn): void {
  for (const [key, rounds] of state.byCheck)
    if (firstChange && rounds.last.entry < start.entry && ++rounds.turnsLeftOut >= TURNS_OF_LEAVING)
      settle(state, key, true);
  for (const { subject, reversals } of state.byFile.values()) {
    const fields = { subject, rounds: 0, same_error: 0, reversals: reversals.length, ended_work: false };
    if (reversals.length > 1) state.found.push(THRASH.create(fields, spanOver(reversals)));
  }
  state.byFile.clear();
}

/** Rounds of edit and check that get nowhere, and edits that undo each other. */
export const thrash: Detector<State> = {
  name: "thrash",
  incidents: [THRASH],
  categories: { thrash: { part: "tools" } },
  fold: {
    start: () => ({ byCheck: new Map(), byFile: new Map(), changes: 0, clock: { workedMs: 0 }, found: [] }),
    on: {
      entry: tick,
      change: onChange,
      check(state, check) {
        for (const key of check.clears) onPass(state, key);
        if (check.result === "failed" && check.source === "command")
          onFailure(state, check, { key: check.id.key, family: check.id.kind, name: check.name, output: check.output });
      },
      other_step(state, step) {
        const { run, result } = step;
        if (run && result === "failed")
          onFailure(state, step, { ...run, key: run.name, family: run.name.split(" ").at(-1) ?? "" });
        else if (run) onPass(state, run.name);
      },
      turn_end: (state, { turn }) => onTurnEnd(state, turn),
    },
    finish(state) {
      for (const key of state.byCheck.keys()) settle(state, key, true);
      return state.found;
    },
  },
};
