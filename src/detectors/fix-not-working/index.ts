import type { Detector } from "../../core/detector.js";
import type { EventOf, Position } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { elapsedMs, pointerAt, type Span, spanOf } from "../../core/place.js";
import type { Turn } from "../../core/work.js";
import { getOrAdd } from "../../util/collections.js";
import { HOUR_MS } from "../../util/format.js";
import { type Remark, remarkIn } from "../../work/remarks.js";
import { countShared, type Fix, judge, type Reply, reportsFault } from "./judge.js";

const FIX = incidentKind("fix", {
  returns: [2, "how often the user came back with the problem after a fix was handed over"],
  stated: [2, "the returns that say so in words, or paste the error again"],
  unchecked: [1, "the fixes that were handed over with nothing run"],
  subject: ["cart.ts", "the file that the fixes changed most often"],
  ended_work: [false, "the session ended with the problem open"],
});

const ADVISES_A_COMMAND = /```(?:bash|sh|shell|zsh|console|powershell|cmd|sql)\b|```\n[$!] /;
/** After this many other changes, or this many prompts, a problem is taken to be over. */
const OVER_AFTER = { fixes: 3, prompts: 6 };

interface Problem {
  first: Position;
  last: Position;
  returns: Span[];
  stated: number;
  unchecked: number;
  fixesOfFile: Map<string, { name: string; count: number }>;
  topics: Set<string>;
  /** The responses spent on fixes that did not work. */
  responses: [number, number][];
  since: typeof OVER_AFTER;
}

interface State {
  prompt?: Remark;
  /** The agent has given the user a command to run in this turn. */
  advised?: boolean;
  saidAt?: Position;
  handedOver?: Fix;
  reply?: Reply;
  /** The errors that the user has pasted before some fix. */
  pasted: Set<string>;
  problem?: Problem;
  found: Incident[];
}

function closeProblem(state: State, endedWork: boolean): void {
  const { problem } = state;
  state.problem = undefined;
  if (!problem) return;
  const { first, last, returns, stated, unchecked, fixesOfFile, responses } = problem;
  const subject = [...fixesOfFile.values()].sort((a, b) => b.count - a.count)[0]?.name ?? null;
  state.found.push(
    FIX.create(
      { returns: returns.length, stated, unchecked, subject, ended_work: endedWork },
      spanOf(first, last, ...(returns.at(-1)?.evidence ?? [])),
      {
        parts: returns,
        loss: { responses, wallMs: Math.min(elapsedMs(first, last), returns.length * HOUR_MS) },
      },
    ),
  );
}

function settleReply(state: State, reply: Reply, verdict: ReturnType<typeof judge>): void {
  for (const error of reply.remark.errors) state.pasted.add(error);
  const { at, remark, fix } = reply;
  if (!verdict) {
    if (state.problem && (remark.approves || ++state.problem.since.fixes >= OVER_AFTER.fixes))
      closeProblem(state, false);
    return;
  }
  const { problem: open } = state;
  const isOther = open && open.since.fixes > 0 && countShared(remark.topics, open.topics) === 0 && verdict !== "stated";
  if (isOther) closeProblem(state, false);
  state.problem ??= {
    first: fix.from,
    last: at,
    returns: [],
    stated: 0,
    unchecked: 0,
    fixesOfFile: new Map(),
    topics: new Set(fix.prompt?.topics),
    responses: [],
    since: { fixes: 0, prompts: 0 },
  };
  const { problem } = state;
  Object.assign(problem, { last: at, since: { fixes: 0, prompts: 0 } });
  const words = fix.saidAt ? [pointerAt("assistant_text", fix.saidAt)] : [];
  problem.returns.push(spanOf(fix.to, at, ...words, pointerAt("user_input", at)));
  problem.responses.push([fix.from.response, fix.to.response]);
  problem.stated += Number(verdict === "stated");
  problem.unchecked += Number(!fix.checked);
  for (const topic of remark.topics) problem.topics.add(topic);
  for (const [key, name] of fix.files) getOrAdd(problem.fixesOfFile, key, () => ({ name, count: 0 })).count++;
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
  if (fix) state.reply = { at, remark, hasImage: hasImage === true, fix };
  else for (const error of remark.errors) state.pasted.add(error);
  Object.assign(state, { prompt: remark, advised: false, saidAt: undefined });
}

/** What a turn handed over. One that changed no code is a fix too, if it tried something against a fault. */
function fixIn({ prompt, advised, saidAt, handedOver }: State, turn: Turn): Fix | undefined {
  const { start, end, files, firstChange, checked, acted } = turn;
  const isAboutFault = prompt !== undefined && !prompt.discusses && (prompt.persists || reportsFault(prompt));
  if (!firstChange && (handedOver || !(acted || advised) || !isAboutFault)) return undefined;
  const changedCode = firstChange !== undefined;
  return { from: turn.prompt ?? start, to: end, files, changedCode, checked: checked || !changedCode, prompt, saidAt };
}

function onTurnEnd(state: State, turn: Turn): void {
  const { reply, pasted, problem } = state;
  const verdict = reply && judge(reply, { errors: pasted, nextFiles: turn.files, problem });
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
    start: () => ({ pasted: new Set(), found: [] }),
    on: {
      user_input: onPrompt,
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
