import type { Detector } from "../../core/detector.js";
import type { EventOf, Position, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { pointerAt, type Span, spanOf } from "../../core/place.js";
import type { CheckKind, CheckRun, Turn, Unchecked } from "../../core/work.js";
import { checkNamedIn } from "../../figures/known-check.js";
import { parentIdOf } from "../../sessions/relatives.js";
import { isCode } from "../../work/paths.js";
import { remarkIn } from "../../work/remarks.js";
import { admitsFailure, admitsNoRun } from "./admissions.js";

const UNVERIFIED = incidentKind("unverified", {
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
});

/** A later complaint is taken to be about something else. */
const PROMPTS_ABOUT_A_CHANGE = 3;

/** Unchecked changes that were handed over, as they stood at the end of the latest turn. */
interface HandedOver extends Unchecked {
  handovers: Span[];
  end: Position;
  silent: number;
  admitted: boolean;
  provedBroken: boolean;
  skipped?: CheckKind;
}

interface State {
  all: HandedOver[];
  /** The last of `all`, while nothing has checked it. */
  open?: HandedOver;
  /** The latest change to code, with the kinds of check, the prompts and the admissions that have come since. */
  change?: {
    unchecked: Unchecked;
    ran: string[];
    prompts: number;
    saidNoRun: boolean;
    saidFailure: boolean;
    isNew: boolean;
  };
  checkKnown: boolean;
  lastPromptEntry: number;
}

function handOver(state: State, unchecked: Unchecked, more?: Partial<HandedOver>): HandedOver {
  const one = {
    ...unchecked,
    handovers: [],
    end: unchecked.last,
    silent: 0,
    admitted: false,
    provedBroken: false,
    ...more,
  };
  state.all.push(one);
  return one;
}

function onTurnEnd(state: State, { unchecked, outcome, end, firstChange, handover }: Turn): void {
  const { change } = state;
  if (state.open?.first.entry !== unchecked?.first.entry) state.open = undefined;
  if (unchecked && state.open) Object.assign(state.open, unchecked);
  if (!unchecked || !change?.isNew || outcome !== "completed") return;
  state.open ??= handOver(state, unchecked);
  const { open } = state;
  const from = open.handovers.length === 0 ? unchecked.first : (firstChange ?? unchecked.last);
  open.handovers.push(spanOf(from, end, ...(handover ? [pointerAt("assistant_text", handover)] : [])));
  open.end = end;
  open.admitted = change.saidNoRun || (unchecked.failing && change.saidFailure);
  open.silent += Number(!open.admitted && !unchecked.linted);
  change.isNew = false;
}

function onCheck(state: State, { id: { kind }, result, source, couldNotStart, at }: CheckRun): void {
  const { change, open } = state;
  state.checkKnown ||= source === "command";
  const isFirst = change?.ran.every((ran) => ran === "lint");
  if (source !== "prompt" && !couldNotStart) change?.ran.push(source === "git_hook" && kind === "all" ? "lint" : kind);
  if (!change || result !== "failed" || couldNotStart) return;
  change.saidFailure = false;
  if (open && !change.isNew) {
    open.provedBroken ||= source === "prompt" ? change.prompts <= PROMPTS_ABOUT_A_CHANGE : isFirst === true;
    if (source !== "prompt") state.open = undefined;
  } else if (source === "prompt") {
    // The agent did check its change, but not with the check that the user now finds failing.
    const wasRun = change.ran.some((ran) => ran === kind || ran === "all" || (kind === "build" && ran === "tests"));
    const handovers = [spanOf(change.unchecked.last, at, pointerAt("user_input", at))];
    if (!wasRun) handOver(state, change.unchecked, { handovers, end: at, provedBroken: true, skipped: kind });
    state.change = undefined;
  }
}

function onPrompt(state: State, { at, text, midTurn }: EventOf<"user_input">): void {
  if (midTurn) return;
  const { errors, persists, discusses, isTemplate } = remarkIn(text);
  const { open, change } = state;
  const isSoonAfter = change !== undefined && ++change.prompts <= PROMPTS_ABOUT_A_CHANGE;
  if (open && isSoonAfter) open.provedBroken ||= errors.length > 0 || (persists && !discusses);
  state.checkKnown ||= !isTemplate && checkNamedIn(text) !== undefined;
  state.lastPromptEntry = at.entry;
}

/** The call shows a package manifest that has a test or build script. */
function showsCheckScript({ call, text }: ToolResult): boolean {
  const action = call?.action;
  const target = action?.type === "read" ? action.path : action?.type === "shell" ? action.command : "";
  return target.endsWith("package.json") && /"(?:test|build|typecheck)": ?"/.test(text);
}

function incidentOf(one: HandedOver, { checkKnown, open, lastPromptEntry }: State): Incident {
  const { first, end, files, handovers, published } = one;
  const fields = {
    handovers: handovers.length,
    silent: one.silent,
    admitted: one.admitted,
    files,
    subject: one.firstFile,
    published: published !== undefined,
    check_failing: one.failing,
    proved_broken: one.provedBroken,
    skipped: one.skipped ?? "none",
    check_known: checkKnown,
    last_turn: one === open && end.entry >= lastPromptEntry,
  };
  const last = published && published.entry > end.entry ? published : end;
  return UNVERIFIED.create(fields, spanOf(first, last, ...(handovers.at(-1)?.evidence ?? [])), { parts: handovers });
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
    start: () => ({ all: [], checkKnown: false, lastPromptEntry: 0 }),
    on: {
      change(state, { at, file, change, result }) {
        if (!file || !isCode(file.role) || change === "delete" || result !== "passed") return;
        const unchecked = { first: at, last: at, files: 1, firstFile: file.name, linted: false, failing: false };
        state.change = { unchecked, ran: [], prompts: 0, saidNoRun: false, saidFailure: false, isNew: true };
      },
      check: onCheck,
      other_step({ change }, { does }) {
        if (does === "delegates" && change?.isNew) change.ran.push("all");
      },
      user_input: onPrompt,
      tool_result(state, result) {
        state.checkKnown ||= showsCheckScript(result);
      },
      assistant_text(state, { text }) {
        const { change } = state;
        if (!change?.isNew) return;
        change.saidNoRun ||= admitsNoRun(text);
        change.saidFailure ||= admitsFailure(text);
        state.checkKnown ||= checkNamedIn(text) !== undefined;
      },
      turn_end: (state, { turn }) => onTurnEnd(state, turn),
    },
    finish: (state) => state.all.map((one) => incidentOf(one, state)),
  },
  // A child hands its work to its parent, which may check it.
  derive: (found, member) => (member.parent || parentIdOf(member) !== undefined ? [] : found),
};
