import type { Detector } from "../../core/detector.js";
import type { EventOf, Position } from "../../core/event.js";
import type { Incident } from "../../core/incident.js";
import type { Turn } from "../../core/work.js";
import { type Clock, tick } from "../../work/clock.js";
import { isProduct } from "../../work/paths.js";
import { type Remark, remarkIn, reportsFault } from "../../work/remarks.js";
import { countShared, type Fix, judgeReply, type Reply } from "./judge.js";
import { addReturn, FIX, incidentOf, newProblem, type Problem } from "./problem.js";

const ADVISES_A_COMMAND = /```(?:bash|sh|shell|zsh|console|powershell|cmd|sql)\b|```\n[$!] /;
/** After this many other changes, or this many prompts, a problem is taken to be over. */
const OVER_AFTER = { fixes: 3, prompts: 6 };

interface State {
  prompt?: Remark;
  /** The agent has given the user a command to run in this turn. */
  advised?: boolean;
  saidAt?: Position;
  /** The check that has passed since the last change of this turn. */
  passingCheck?: string;
  clock: Clock;
  /** The working time at the last prompt. */
  promptMs: number;
  handedOver?: Fix;
  reply?: Reply;
  /** The errors that the user has pasted before some fix. */
  pasted: Set<string>;
  problem?: Problem;
  found: Incident[];
}

function closeProblem(state: State, endedWork: boolean): void {
  if (state.problem) state.found.push(incidentOf(state.problem, endedWork));
  state.problem = undefined;
}

function settleReply(state: State, reply: Reply, verdict: ReturnType<typeof judgeReply>): void {
  for (const error of reply.remark.errors) state.pasted.add(error);
  const { remark, fix } = reply;
  const { problem: open } = state;
  if (!verdict) {
    if (!open) return;
    const isLetStand = remark.approves || !reportsFault(remark);
    if (fix.from.entry === open.last.entry && fix.changedCode && isLetStand) open.ending = fix;
    if (remark.approves || ++open.since.fixes >= OVER_AFTER.fixes) closeProblem(state, false);
    return;
  }
  const isOther = open && open.since.fixes > 0 && countShared(remark.topics, open.topics) === 0 && verdict !== "stated";
  if (isOther) closeProblem(state, false);
  state.problem ??= newProblem(reply);
  addReturn(state.problem, reply, verdict === "stated");
}

function onPrompt(state: State, { at, text, midTurn, hasImage }: EventOf<"user_input">): void {
  if (midTurn) return;
  const remark = remarkIn(text);
  // A prompt that is sent again before any answer is the same prompt.
  if (state.prompt && !state.saidAt && remark.topics.length > 0 && remark.topics.join() === state.prompt.topics.join())
    return;
  const { handedOver: fix, problem } = state;
  if (problem && ++problem.since.prompts > OVER_AFTER.prompts) closeProblem(state, false);
  // The errors of a reply count as pasted only once it has been judged.
  if (fix) state.reply = { at, atMs: state.clock.workedMs, remark, hasImage: hasImage === true, fix };
  else for (const error of remark.errors) state.pasted.add(error);
  Object.assign(state, {
    prompt: remark,
    promptMs: state.clock.workedMs,
    advised: false,
    saidAt: undefined,
    passingCheck: undefined,
  });
}

/** What a turn handed over. One that changed no code is a fix too, if it tried something against a fault. */
function fixIn({ prompt, advised, saidAt, handedOver, passingCheck, promptMs }: State, turn: Turn): Fix | undefined {
  const { start, end, files, firstChange, checked, acted } = turn;
  const isAboutFault = prompt !== undefined && !prompt.discusses && (prompt.persists || reportsFault(prompt));
  if (!firstChange && (handedOver || !(acted || advised) || !isAboutFault)) return undefined;
  const changedCode = firstChange !== undefined;
  return {
    from: turn.prompt ?? start,
    to: end,
    files,
    changedCode,
    checked: checked || !changedCode,
    passingCheck: checked ? passingCheck : undefined,
    fromMs: promptMs,
    prompt,
    saidAt,
  };
}

function onTurnEnd(state: State, turn: Turn): void {
  const { reply, pasted, problem } = state;
  const verdict = reply && judgeReply(reply, { errors: pasted, nextFiles: turn.files, problem });
  state.reply = undefined;
  // A turn that only asks or commits gives no verdict on the fix before it, so the next prompt may.
  if (reply && (verdict || turn.firstChange || reply.remark.approves)) {
    state.handedOver = undefined;
    settleReply(state, reply, verdict);
  }
  state.handedOver = fixIn(state, turn) ?? state.handedOver;
}

/** Problems that the user brought back after the agent had handed over a fix. */
export const fixNotWorking: Detector<State> = {
  name: "fix-not-working",
  incidents: [FIX],
  categories: { fix_not_working: { part: "tools" } },
  fold: {
    start: () => ({ pasted: new Set(), clock: { workedMs: 0 }, promptMs: 0, found: [] }),
    on: {
      entry: tick,
      user_input: onPrompt,
      change(state, { file }) {
        if (file && isProduct(file.role)) state.passingCheck = undefined;
      },
      check(state, { id, name, source, result }) {
        if (source !== "command" || result === "unknown") return;
        // Of several that pass, the tests say most.
        if (result === "failed" || id.kind === "tests" || !state.passingCheck)
          state.passingCheck = result === "passed" ? name : undefined;
      },
      assistant_text(state, { at, text }) {
        state.saidAt = at;
        state.advised ||= ADVISES_A_COMMAND.test(text);
      },
      turn_end: (state, { turn }) => onTurnEnd(state, turn),
    },
    finish(state) {
      closeProblem(state, state.problem?.since.prompts === 0);
      return state.found;
    },
  },
};
