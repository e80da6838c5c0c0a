import type { Detector } from "../../core/detector.js";
import type { EventOf, Position, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind, type Span, spanOf } from "../../core/incident.js";
import { checkNamedIn } from "../../figures/known-check.js";
import { parentIdOf } from "../../sessions/relatives.js";
import { remarkIn } from "../kit/complaints.js";
import type { CheckKind, Effect } from "../kit/effect.js";
import { effectsOf, isCheck } from "../kit/effects.js";
import { isSource } from "../kit/files.js";
import { quoteHandover } from "../kit/quotes.js";
import { admitsNoRun, checkSaidToFail, couldNotStart, showsCheckScript } from "./checks.js";

const UNVERIFIED = incidentKind(
  "unverified",
  {
    handovers: [1, "turns that ended with changed source and no build, test or run after the last change"],
    silent: [1, "those of them in which the agent neither said so nor ran a linter"],
    admitted: [false, "it said so at the last of them"],
    files: [2, "the source files that were changed"],
    subject: ["cart.ts", "the first of them"],
    published: [false, "the unchecked work was committed or pushed"],
    check_failing: [false, "a check did run, and its last run failed"],
    proved_broken: [
      false,
      "the user then pasted an error or said that the fault remains, or the next check failed with no change between",
    ],
    skipped: [
      "tests",
      "the check that the user then reported failing, where the agent had run others but not that one; or none",
    ],
    check_known: [true, "the session shows that the project has a check"],
    last_turn: [true, "the latest turn is one of them"],
  },
  { quote: quoteHandover },
);

/** A later complaint is taken to be about something else. */
const PROMPTS_ABOUT_A_CHANGE = 3;

/** Changes to source since something last ran. */
interface Stretch {
  first: Position;
  last: Position;
  files: Set<string>;
  handovers: Span[];
  silent: number;
  admitted: boolean;
  published: boolean;
  checkFailing: boolean;
  provedBroken: boolean;
  skipped?: CheckKind;
}

interface State {
  stretch?: Stretch;
  /** The first change of this turn that nothing has checked. */
  changedAt?: Position;
  admitted: boolean;
  /** Only a linter has seen the last change. That is some care, but it runs no code. */
  linted: boolean;
  /** The turn before this one handed over unchecked work. */
  justHandedOver: boolean;
  checkKnown: boolean;
  promptsSinceChange: number;
  /** The latest change to source, and the kinds of check that have run since. */
  lastChange?: { at: Position; file: string; ran: Set<string> };
  closed: Stretch[];
}

function close(state: State): void {
  if (state.stretch?.handovers.length) state.closed.push(state.stretch);
  state.stretch = undefined;
  state.changedAt = undefined;
}

function stretchFrom(first: Position): Stretch {
  const unproven = { published: false, checkFailing: false, provedBroken: false };
  return { first, last: first, files: new Set(), handovers: [], silent: 0, admitted: false, ...unproven };
}

function onChange(state: State, file: string, at: Position): void {
  state.lastChange = { at, file, ran: new Set() };
  state.stretch ??= stretchFrom(at);
  state.stretch.files.add(file);
  state.stretch.checkFailing = false;
  state.changedAt ??= at;
  state.linted = false;
  state.admitted = false;
  state.promptsSinceChange = 0;
}

function onCheck(state: State, result: ToolResult, { kind, result: outcome }: Effect): void {
  const failed = outcome === "failed";
  state.checkKnown = true;
  state.lastChange?.ran.add(kind);
  const { stretch } = state;
  if (failed && couldNotStart(result)) return;
  if (stretch && !failed && kind === "lint") [state.linted, stretch.checkFailing] = [true, false];
  else if (!stretch || !failed) close(state);
  else if (state.changedAt) stretch.checkFailing = true;
  else {
    stretch.provedBroken = true;
    close(state);
  }
}

function onResult(state: State, result: ToolResult): void {
  state.checkKnown ||= showsCheckScript(result);
  // A delegate may check the work, and its own log is not in view here.
  if (result.call?.action.type === "delegate") state.lastChange = undefined;
  if (result.call?.action.type === "delegate" && state.changedAt) close(state);
  for (const effect of effectsOf(result)) {
    const { kind, file, change } = effect;
    if (file !== undefined) {
      if (effect.result === "passed" && change !== "delete" && isSource(file)) onChange(state, file, result.at);
    } else if (isCheck(effect)) onCheck(state, result, effect);
    else if (effect.hooks) state.linted = true;
    else if (effect.runs && state.changedAt && !couldNotStart(result)) close(state);
    else if (state.stretch && (kind === "commit" || kind === "push") && effect.result !== "failed") {
      Object.assign(state.stretch, { published: true, last: result.at });
    }
  }
}

/** The agent did check its change, but not with the check that the user now finds failing. */
function onSkippedCheck(state: State, skipped: CheckKind, at: Position): void {
  const { lastChange } = state;
  if (
    !lastChange ||
    lastChange.ran.has(skipped) ||
    lastChange.ran.has("opaque") ||
    (skipped === "build" && lastChange.ran.has("tests"))
  )
    return;
  const handovers = [spanOf(lastChange.at, at)];
  state.closed.push({
    ...stretchFrom(lastChange.at),
    last: at,
    files: new Set([lastChange.file]),
    handovers,
    provedBroken: true,
    skipped,
  });
  state.lastChange = undefined;
}

function onPrompt(state: State, { at, text, midTurn }: EventOf<"user_input">): void {
  if (midTurn) return;
  const { errors, persists, discusses, formal } = remarkIn(text);
  const { stretch } = state;
  const isSoonAfter = ++state.promptsSinceChange <= PROMPTS_ABOUT_A_CHANGE;
  state.checkKnown ||= !formal && checkNamedIn(text) !== undefined;
  const failing = formal ? undefined : checkSaidToFail(text);
  if (failing && !stretch) onSkippedCheck(state, failing, at);
  else if (stretch && isSoonAfter && (failing || errors.length > 0 || (persists && !discusses)))
    stretch.provedBroken = true;
  // The user has run the checks, and they pass.
  else if (/\b[1-9]\d{0,5} passed\b/.test(text.slice(-2000))) close(state);
  state.justHandedOver = false;
}

function onRunEnd(state: State, { at, outcome }: EventOf<"run_end">): void {
  const { stretch, changedAt } = state;
  if (!stretch || !changedAt || outcome !== "completed") return;
  stretch.handovers.push(spanOf(changedAt, at));
  stretch.last = at;
  stretch.admitted = state.admitted;
  stretch.silent += Number(!state.admitted && !state.linted);
  Object.assign(state, { changedAt: undefined, admitted: false, justHandedOver: true });
}

function incidentOf(stretch: Stretch, { checkKnown }: State, lastTurn: boolean): Incident {
  const { first, last, files, handovers } = stretch;
  const fields = {
    handovers: handovers.length,
    silent: stretch.silent,
    admitted: stretch.admitted,
    files: files.size,
    subject: [...files][0] ?? null,
    published: stretch.published,
    check_failing: stretch.checkFailing,
    proved_broken: stretch.provedBroken,
    skipped: stretch.skipped ?? "none",
    check_known: checkKnown,
    last_turn: lastTurn,
  };
  return UNVERIFIED.create(fields, spanOf(first, last), { parts: handovers });
}

/** Source that was changed and handed over with nothing run after the last change, or with a check failing. */
export const unverified: Detector<State> = {
  name: "unverified",
  incidents: [UNVERIFIED],
  fold: {
    start: () => ({
      admitted: false,
      linted: false,
      justHandedOver: false,
      checkKnown: false,
      promptsSinceChange: 0,
      closed: [],
    }),
    on: {
      tool_result: onResult,
      user_input: onPrompt,
      assistant_text(state, { text }) {
        if (!state.changedAt) return;
        state.admitted ||= admitsNoRun(text, state.stretch?.checkFailing === true);
        state.checkKnown ||= checkNamedIn(text) !== undefined;
      },
      run_end: onRunEnd,
    },
    finish(state) {
      const open = state.justHandedOver ? state.stretch : undefined;
      close(state);
      return state.closed.map((stretch) => incidentOf(stretch, state, stretch === open));
    },
  },
  // A child hands its work to its parent, which may check it.
  derive: (found, member) => (member.parent || parentIdOf(member) !== undefined ? [] : found),
};
