import type { Detector } from "../../core/detector.js";
import type { EventOf, Position, ToolResult } from "../../core/event.js";
import { elapsedMs, type Incident, incidentKind, type Span, spanOf } from "../../core/incident.js";
import { HOUR_MS } from "../../util/format.js";
import { type Remark, remarkIn } from "../kit/complaints.js";
import { effectsOf, isCheck } from "../kit/effects.js";
import { isProse } from "../kit/files.js";
import { quoteHandover } from "../kit/quotes.js";
import { countShared, type Fix, judge, type Reply, reportsFault } from "./judge.js";

const FIX = incidentKind(
  "fix",
  {
    returns: [2, "how often the user came back with the problem after a fix was handed over"],
    stated: [2, "the returns that say so in words, or paste the error again"],
    unchecked: [1, "the fixes that were handed over with nothing run"],
    subject: ["cart.ts", "the file that the fixes changed most often"],
    ended_work: [false, "the session ended with the problem open"],
  },
  { quote: quoteHandover },
);

const ADVISES_A_COMMAND = /```(?:bash|sh|shell|zsh|console|powershell|cmd|sql)\b|```\n[$!] /;
/** After this many other changes, or this many prompts, a problem is taken to be over. */
const PATIENCE = { fixes: 3, prompts: 12 };

interface Problem {
  first: Position;
  last: Position;
  returns: Span[];
  shownAt?: Span;
  stated: number;
  unchecked: number;
  fixesOfFile: Map<string, number>;
  topics: Set<string>;
  /** The responses spent on fixes that did not work. */
  responses: [number, number][];
  since: typeof PATIENCE;
}

interface State {
  prompt?: Remark;
  turnStart?: Position;
  /** The changes of the turn in progress. */
  work?: Fix;
  /** This turn has run a command that may change something, edited prose, or given the user something to run. */
  tried?: boolean;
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
  const { first, last, returns, shownAt, stated, unchecked, fixesOfFile, responses } = problem;
  const [subject = null] = [...fixesOfFile].sort((a, b) => b[1] - a[1])[0] ?? [];
  state.found.push(
    FIX.create({ returns: returns.length, stated, unchecked, subject, ended_work: endedWork }, spanOf(first, last), {
      parts: returns,
      shownAt,
      loss: { responses, wallMs: Math.min(elapsedMs(first, last), returns.length * HOUR_MS) },
    }),
  );
}

const verdictOn = (reply: Reply, { pasted, work, problem }: State): ReturnType<typeof judge> =>
  judge(reply, { errors: pasted, nextFiles: work?.files ?? [], problem });

function settleReply(state: State): void {
  const { reply } = state;
  state.reply = undefined;
  const verdict = reply && verdictOn(reply, state);
  for (const error of reply?.remark.errors ?? []) state.pasted.add(error);
  if (!reply) return;
  const { at, remark, fix } = reply;
  if (!verdict) {
    if (state.problem && (remark.approves || ++state.problem.since.fixes >= PATIENCE.fixes)) closeProblem(state, false);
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
  problem.returns.push(spanOf(fix.to, at));
  problem.shownAt = spanOf(fix.saidAt ?? fix.to, at);
  problem.responses.push([fix.from.response, fix.to.response]);
  problem.stated += Number(verdict === "stated");
  problem.unchecked += Number(!fix.checked);
  for (const topic of remark.topics) problem.topics.add(topic);
  for (const file of fix.files) problem.fixesOfFile.set(file, (problem.fixesOfFile.get(file) ?? 0) + 1);
}

function onPrompt(state: State, { at, text, midTurn, hasImage }: EventOf<"user_input">): void {
  if (midTurn) return;
  const remark = remarkIn(text);
  // A prompt that is sent again before any answer is the same prompt.
  if (state.prompt && !state.saidAt && remark.topics.length > 0 && remark.topics.join() === state.prompt.topics.join())
    return;
  const { handedOver: fix, problem } = state;
  if (problem && ++problem.since.prompts > PATIENCE.prompts) closeProblem(state, false);
  // The errors of a reply count as pasted only once it has been judged.
  if (fix) state.reply = { at, remark, hasImage: hasImage === true, fix };
  else for (const error of remark.errors) state.pasted.add(error);
  Object.assign(state, { prompt: remark, turnStart: at, tried: false, saidAt: undefined });
}

function onResult(state: State, result: ToolResult): void {
  for (const effect of effectsOf(result)) {
    const { kind, file } = effect;
    state.tried ||= kind !== "git" && !isCheck(effect) && effect.result !== "failed";
    if (
      (kind === "file" || kind === "edit") &&
      effect.result === "passed" &&
      !isProse(file ?? "") &&
      !file?.includes("$")
    ) {
      state.work ??= {
        from: state.turnStart ?? result.at,
        to: result.at,
        files: new Set(),
        changedCode: true,
        checked: false,
        prompt: state.prompt,
      };
      state.work.checked = false;
      if (file) state.work.files.add(file);
    } else if (state.work && (isCheck(effect) || effect.runs)) state.work.checked = true;
  }
}

/** A turn that changed no code is a fix too, if it tried something against a fault. */
function attemptIn({ prompt, tried, turnStart: from }: State): Fix | undefined {
  const isAttempt = tried && from && prompt && !prompt.discusses && (prompt.persists || reportsFault(prompt));
  return isAttempt ? { from, to: from, files: new Set(), changedCode: false, checked: true, prompt } : undefined;
}

function endTurn(state: State, at?: Position): void {
  const { reply, work } = state;
  const isReturn = reply !== undefined && verdictOn(reply, state) !== undefined;
  // A question or a commit between a fix and the user's verdict on it leaves that fix waiting.
  if (reply && !isReturn && !work && !reply.remark.approves) state.reply = undefined;
  else if (reply) state.handedOver = undefined;
  settleReply(state);
  const fix = work ?? (state.handedOver ? undefined : attemptIn(state));
  if (fix) state.handedOver = Object.assign(fix, { to: at ?? fix.to, saidAt: state.saidAt });
  state.work = undefined;
}

/** Problems that the user brought back after the agent had handed over a fix. */
export const failedFixes: Detector<State> = {
  name: "failed-fixes",
  incidents: [FIX],
  fold: {
    start: () => ({ pasted: new Set(), found: [] }),
    on: {
      user_input: onPrompt,
      tool_result: onResult,
      assistant_text(state, { at, text }) {
        state.saidAt = at;
        state.tried ||= ADVISES_A_COMMAND.test(text);
      },
      run_end: (state, { at }) => endTurn(state, at),
    },
    finish(state) {
      const wasOpen = state.problem !== undefined || state.reply !== undefined;
      endTurn(state);
      closeProblem(state, wasOpen && state.problem?.since.prompts === 0);
      return state.found;
    },
  },
};
