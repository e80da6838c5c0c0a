import type { Detector } from "../../core/detector.js";
import type { EventOf, Position, ToolResult } from "../../core/event.js";
import { elapsedMs, type Incident, incidentKind, type Span, spanOf } from "../../core/incident.js";
import { type Remark, remarkIn } from "../kit/complaints.js";
import { effectsOf, isCheck } from "../kit/effects.js";
import { isProse } from "../kit/files.js";
import { quoteHandover } from "../kit/quotes.js";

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

/** After this many other changes, or this many prompts, a problem is taken to be over. */
const PATIENCE = { fixes: 3, prompts: 12 };

/** What the agent changed and handed over since the user last spoke of it. */
interface Fix {
  from: Position;
  to: Position;
  files: Set<string>;
  checked: boolean;
  /** The agent's last words on it. */
  saidAt?: Position;
  /** The prompt that it answered. */
  prompt?: Remark;
}

/** A prompt after a fix. The turn that follows shows whether it led back to the same files. */
interface Reply {
  at: Position;
  remark: Remark;
  hasImage: boolean;
  fix: Fix;
}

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
  handedOver?: Fix;
  reply?: Reply;
  /** The errors that the user has pasted before some fix. */
  pasted: Set<string>;
  problem?: Problem;
  found: Incident[];
}

const shared = (some: Iterable<string>, others: ReadonlySet<string>): number =>
  [...some].filter((one) => others.has(one)).length;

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
      loss: { responses, wallMs: Math.min(elapsedMs(first, last), returns.length * 3_600_000) },
    }),
  );
}

/** Whether a reply brings back the problem that its fix was for, and whether it is plain about that. */
function judge({ remark, hasImage, fix }: Reply, state: State): "stated" | "likely" | undefined {
  if (remark.formal) return undefined;
  const sameError = remark.errors.some((error) => state.pasted.has(error));
  const topics = new Set([...(fix.prompt?.topics ?? []), ...(state.problem?.topics ?? [])]);
  const sameTopic = shared(remark.topics, topics) >= (remark.topics.length > 12 ? 2 : 1);
  const sameFiles = shared(state.work?.files ?? [], fix.files) > 0;
  const complains = remark.fails || remark.objects || remark.errors.length > 0;
  const isTerse = remark.topics.length <= 8;
  if (sameError) return "stated";
  if (remark.approves || remark.discusses) return undefined;
  // "Still" in an ordinary sense comes with a new subject and other files.
  if (remark.persists && (sameTopic || sameFiles || isTerse || complains) && (complains || !remark.requests))
    return "stated";
  // A different error is the next problem, unless it comes in the middle of this one.
  if (remark.errors.length > 0 && !state.problem) return undefined;
  const signs = Number(sameTopic) + Number(sameFiles) + Number(Boolean(state.problem?.stated));
  if (complains || (hasImage && isTerse)) return signs >= (isTerse && !remark.requests ? 1 : 2) ? "likely" : undefined;
  // With no word to go by, it takes a short prompt on the same subject that leads back to the same files.
  return sameTopic && sameFiles && isTerse && !remark.requests ? "likely" : undefined;
}

function settleReply(state: State): void {
  const { reply } = state;
  state.reply = undefined;
  const verdict = reply && judge(reply, state);
  for (const error of reply?.remark.errors ?? []) state.pasted.add(error);
  if (!reply) return;
  const { at, remark, fix } = reply;
  if (!verdict) {
    if (state.problem && (remark.approves || ++state.problem.since.fixes >= PATIENCE.fixes)) closeProblem(state, false);
    return;
  }
  const { problem: open } = state;
  const isOther = open && open.since.fixes > 0 && shared(remark.topics, open.topics) === 0 && verdict !== "stated";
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
  const { handedOver: fix, problem } = state;
  if (problem && ++problem.since.prompts > PATIENCE.prompts) closeProblem(state, false);
  // The errors of a reply count as pasted only once it has been judged.
  if (fix) state.reply = { at, remark, hasImage: hasImage === true, fix };
  else for (const error of remark.errors) state.pasted.add(error);
  Object.assign(state, { prompt: remark, turnStart: at });
}

function onResult(state: State, result: ToolResult): void {
  for (const effect of effectsOf(result)) {
    const { kind, file } = effect;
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
        checked: false,
        prompt: state.prompt,
      };
      state.work.checked = false;
      if (file) state.work.files.add(file);
    } else if (state.work && (isCheck(effect) || effect.runs)) state.work.checked = true;
  }
}

function endTurn(state: State, at?: Position): void {
  const { reply, work } = state;
  const isReturn = reply !== undefined && judge(reply, state) !== undefined;
  // A question or a commit between a fix and the user's verdict on it leaves that fix waiting.
  if (reply && !isReturn && !work && !reply.remark.approves) state.reply = undefined;
  else if (reply) state.handedOver = undefined;
  settleReply(state);
  if (work) state.handedOver = Object.assign(work, { to: at ?? work.to });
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
      assistant_text({ work }, { at }) {
        if (work) work.saidAt = at;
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
