import type { Detector } from "../../core/detector.js";
import type { ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { pointerAt, type Span, spanOf, spanOver } from "../../core/place.js";
import type { CheckKind, CheckRun, LastChange, Turn, Unchecked } from "../../core/work.js";
import { namesCheck } from "../../figures/known-check.js";
import { parentIdOf } from "../../sessions/relatives.js";
import { isCode } from "../../work/paths.js";
import { remarkIn } from "../../work/remarks.js";
import { admitsFailure, admitsNoRun } from "./admissions.js";

const UNVERIFIED = incidentKind(
  "unverified",
  {
    handovers: [1, "turns that ended with changed source and no build, test or run after the last change"],
    silent: [1, "those of them in which the agent neither said so nor ran a linter"],
    admitted: [false, "it said so at the last of them"],
    files: [2, "the source files that were changed"],
    subject: ["cart.ts", "the first of them"],
    published: [false, "the unchecked work was committed or pushed"],
    check_failing: [false, "a check did run, and is failing"],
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
  { fromAbsence: true },
);

/** A later complaint is taken to be about something else. */
const TURNS_ABOUT_A_CHANGE = 3;
const LAST_WORDS = 200;

/** Unchecked changes that were handed over, as they stood at the end of the latest turn. */
interface HandedOver extends Unchecked {
  handovers: Span[];
  /** The number of the turn that last handed them over. */
  turn: number;
  silent: number;
  admitted: boolean;
  provedBroken: boolean;
  skipped?: CheckKind;
}

interface State {
  all: HandedOver[];
  /** The last of `all`, while nothing has checked it. */
  open?: HandedOver;
  /** What the agent has admitted since it changed code. Absent once that change is handed over. */
  admits?: { noRun: boolean; failure: boolean };
  /** Its last words end on a question. */
  asks?: boolean;
  checkKnown: boolean;
  turn: number;
}

function add({ all, turn }: State, unchecked: Unchecked): HandedOver {
  const one = { ...unchecked, handovers: [], turn, silent: 0, admitted: false, provedBroken: false };
  all.push(one);
  return one;
}

function onTurnEnd(state: State, { number, unchecked, outcome, end, firstChange, handover }: Turn): void {
  const { admits } = state;
  if (state.open?.first.entry !== unchecked?.first.entry) state.open = undefined;
  if (state.open) Object.assign(state.open, unchecked);
  // Edits that the user broke off are not handed over by a turn that changes nothing and asks how to go on.
  if (outcome !== "completed" || (!firstChange && state.asks)) return;
  state.admits = undefined;
  if (!unchecked || !admits) return;
  const from = state.open ? (firstChange ?? unchecked.last) : unchecked.first;
  state.open ??= add(state, unchecked);
  const { open } = state;
  open.handovers.push(spanOf(from, end, ...(handover ? [pointerAt("assistant_text", handover)] : [])));
  open.turn = number;
  open.admitted = admits.noRun || (unchecked.failing && admits.failure);
  open.silent += Number(!open.admitted && (unchecked.failing || !unchecked.linted));
}

function onComplaint({ open, turn }: State): void {
  if (open && turn - open.turn <= TURNS_ABOUT_A_CHANGE) open.provedBroken = true;
}

function onFailedCheck(
  state: State,
  { id: { kind }, source, at }: CheckRun,
  { at: last, file, ran }: LastChange,
): void {
  const { open, admits, all } = state;
  if (admits) admits.failure = false;
  else if (source === "prompt" && open) onComplaint(state);
  else if (open) {
    open.provedBroken ||= ran.every((one) => one === "lint");
    state.open = undefined;
  } else if (source === "prompt" && all.at(-1)?.last.entry !== last.entry) {
    // The agent did check its change, but not with the check that the user now finds failing.
    if (ran.some((one) => one === kind || one === "all" || (kind === "build" && one === "tests"))) return;
    const change = add(state, {
      first: last,
      last,
      files: 1,
      firstFile: { key: "", name: file },
      linted: false,
      failing: false,
    });
    Object.assign(change, {
      handovers: [spanOf(last, at, pointerAt("user_input", at))],
      provedBroken: true,
      skipped: kind,
    });
  }
}

/** The call shows a package manifest that has a test or build script. */
function showsCheckScript({ call, text }: ToolResult): boolean {
  const action = call?.action;
  const target = action?.type === "read" ? action.path : action?.type === "shell" ? action.command : "";
  return target.endsWith("package.json") && /"(?:test|build|typecheck)": ?"/.test(text);
}

function incidentOf(one: HandedOver, { checkKnown, open, turn }: State): Incident {
  const { files, handovers, published } = one;
  const fields = {
    handovers: handovers.length,
    silent: one.silent,
    admitted: one.admitted,
    files,
    subject: one.firstFile.name,
    published: published !== undefined,
    check_failing: one.failing,
    proved_broken: one.provedBroken,
    skipped: one.skipped ?? "none",
    check_known: checkKnown,
    last_turn: one === open && one.turn === turn,
  };
  const span = spanOver(handovers);
  return UNVERIFIED.create(
    fields,
    { ...span, lastEntry: Math.max(span.lastEntry, published?.entry ?? 0) },
    { parts: handovers, file: one.firstFile },
  );
}

/** Source that was changed and handed over with nothing run after the last change, or with a check failing. */
export const unverifiedWork: Detector<State> = {
  name: "unverified-work",
  incidents: [UNVERIFIED],
  categories: {
    unverified_work: {
      part: "tools",
      hook: {
        when: "stop",
        from: "low",
        toModel:
          "No check has passed since your last change to the source. Run the project's checks, or tell the user plainly that the change is unchecked.",
      },
    },
  },
  fold: {
    start: () => ({ all: [], checkKnown: false, turn: 0 }),
    on: {
      turn_start(state, { number }) {
        state.turn = number;
      },
      change(state, { file, change, result }) {
        if (isCode(file?.role) && change !== "delete" && result === "passed")
          state.admits = { noRun: false, failure: false };
      },
      check(state, check) {
        const { source, result, couldNotStart, lastChange } = check;
        state.checkKnown ||= source === "command";
        if (result === "failed" && !couldNotStart && lastChange) onFailedCheck(state, check, lastChange);
      },
      user_input(state, { text, midTurn }) {
        const { errors, persists, discusses, isTemplate } = remarkIn(text);
        if (!midTurn && (errors.length > 0 || (persists && !discusses))) onComplaint(state);
        state.checkKnown ||= !isTemplate && namesCheck(text);
      },
      tool_result(state, result) {
        state.checkKnown ||= showsCheckScript(result);
      },
      assistant_text(state, { text }) {
        const { admits } = state;
        if (!admits) return;
        state.asks = text.slice(-LAST_WORDS).includes("?");
        admits.noRun ||= admitsNoRun(text);
        admits.failure ||= admitsFailure(text);
        state.checkKnown ||= namesCheck(text);
      },
      turn_end: (state, { turn }) => onTurnEnd(state, turn),
    },
    finish: (state) => state.all.map((one) => incidentOf(one, state)),
  },
  // A child hands its work to its parent, which may check it.
  derive: (found, member) => (member.parent || parentIdOf(member) !== undefined ? [] : found),
};
