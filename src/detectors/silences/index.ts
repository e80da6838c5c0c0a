import type { Detector } from "../../core/detector.js";
import type { Position, ToolCall, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { toJsonText } from "../../core/json.js";
import { elapsedMs, type Pointer, pointerAt, type Span, spanOf, spanOver } from "../../core/place.js";
import { callCases } from "../../figures/call-id.js";
import { getOrAdd } from "../../util/collections.js";
import { MINUTE_MS } from "../../util/format.js";
import { awaitedApproval } from "../../work/approvals.js";
import { workingPartOf } from "../../work/clock.js";
import { harmlessCommandOf } from "../../work/harmless.js";
import { callSubject } from "../../work/names.js";
import { type OpenJobs, onJobEnd, onJobStart, onPrompt, onTurnEnd } from "./hung-jobs.js";

const SILENCE = incidentKind(
  "silence",
  {
    waiting_for: ["model", "model, tool, or approval if the call itself cannot have taken so long"],
    ended_by: ["user", "user, timeout, or itself"],
    minutes: [12, "the longest silence"],
    count: [1, "how many there were, of four minutes or more"],
    subject: ["git push", "the call during the longest, if any"],
    call: ["shell", "what that call does: shell, edit, read, mcp, delegate and so on, or job for a background command"],
  },
  { needs: "timestamps" },
);

const SHORTEST_MS = 4 * MINUTE_MS;
/** A slow model writes 30 tokens a second, of about four characters each. */
const WRITING_MS = { token: 33, character: 8 };

interface Gap {
  waitingFor: "model" | "tool" | "approval";
  endedBy: "user" | "timeout" | "itself";
  ms: number;
  subject: string | null;
  call?: string;
  /** The whole command line, if it does no harm. */
  command?: string;
  cases: string[];
  from: Position;
  to: Position;
  /** The call that was waited for. */
  evidence?: Pointer;
}

interface Series {
  longest: Gap;
  cases: Set<string>;
  parts: Span[];
  wallMs: number;
}

interface State {
  /** The last sign of life. Undefined between turns. */
  last?: Position;
  openCalls: number;
  /** The latest gap. It is not counted yet, since a later record with an earlier time would show it to be false. */
  pending?: Gap;
  byCause: Map<string, Series>;
  jobs: OpenJobs;
}

const spanOfGap = ({ from, to, evidence }: Gap): Span => spanOf(from, to, evidence ?? pointerAt("silence", to));

function countPendingGap(state: State): void {
  const gap = state.pending;
  if (!gap) return;
  state.pending = undefined;
  const series = getOrAdd(
    state.byCause,
    `${gap.waitingFor} ${gap.endedBy}`,
    (): Series => ({ longest: gap, cases: new Set(), parts: [], wallMs: 0 }),
  );
  if (gap.ms > series.longest.ms) series.longest = gap;
  for (const one of gap.cases) series.cases.add(one);
  series.parts.push(spanOfGap(gap));
  series.wallMs += workingPartOf(gap.ms);
}

/** Gives the previous sign of life if a long silence lies between the two. */
function noteSignOfLife(state: State, at: Position): Position | undefined {
  const { last, pending } = state;
  if (pending && elapsedMs(at, pending.to) > pending.ms / 2) state.pending = undefined;
  if (!last) return undefined;
  state.last = at;
  return elapsedMs(last, at) >= SHORTEST_MS ? last : undefined;
}

function addGap(state: State, gap: Gap): void {
  countPendingGap(state);
  state.pending = gap;
}

function onWaitEnded(state: State, to: Position, endedBy: Gap["endedBy"]): void {
  const from = noteSignOfLife(state, to);
  const waitingFor = state.openCalls > 0 ? "tool" : "model";
  if (from && (waitingFor === "model" || endedBy === "user"))
    addGap(state, { waitingFor, endedBy, ms: elapsedMs(from, to), subject: null, cases: [], from, to });
}

/** Some logs write a call only when it has run. The time that the call took was then no silence of the model's. */
function discountLateCall(state: State, call: ToolCall, { at, durationMs = 0 }: ToolResult): void {
  const gap = state.pending;
  if (gap?.waitingFor !== "model" || gap.to.entry !== call.at.entry) return;
  gap.ms -= Math.max(0, durationMs - elapsedMs(call.at, at));
  if (gap.ms < SHORTEST_MS) state.pending = undefined;
}

/** A long answer takes its time, and is logged only when it is whole. */
function discountWriting(state: State, at: Position, writingMs: () => number): void {
  const gap = state.pending;
  if (gap?.waitingFor !== "model" || gap.endedBy !== "itself" || gap.to.response !== at.response) return;
  if (gap.ms - writingMs() < SHORTEST_MS) state.pending = undefined;
}

function onResult(state: State, result: ToolResult): void {
  const { at: to, call, outcome, quietMs, durationMs } = result;
  const ranAlone = state.openCalls <= 1;
  state.openCalls = Math.max(0, state.openCalls - 1);
  if (call) discountLateCall(state, call, result);
  const from = noteSignOfLife(state, to);
  if (!from || !call || outcome === "unknown" || call.action.type === "ask") return;
  // A delegate at work is not silent, and only its progress shows whether it was.
  const ms = call.action.type === "delegate" ? Math.min(quietMs ?? 0, elapsedMs(from, to)) : elapsedMs(from, to);
  if (ms < SHORTEST_MS) return;
  const endedBy = outcome === "declined" ? "user" : outcome === "timeout" ? "timeout" : "itself";
  const wasAsked = endedBy === "itself" && awaitedApproval(call, { ms, durationMs, ranAlone }, SHORTEST_MS);
  const waitingFor = wasAsked ? "approval" : "tool";
  const wasAtWork = waitingFor === "tool" && endedBy === "itself" && quietMs === undefined;
  const waitedMs = waitingFor === "approval" ? ms - (durationMs ?? 0) : ms;
  const evidence = pointerAt(waitingFor === "approval" ? "approval" : "tool_call", call.at, call.id);
  if (!wasAtWork)
    addGap(state, {
      waitingFor,
      endedBy,
      ms: waitedMs,
      subject: callSubject(call),
      call: call.action.type,
      command: harmlessCommandOf(call),
      cases: callCases(call),
      from,
      to,
      evidence,
    });
}

function incidentOf({ longest, cases, parts, wallMs }: Series): Incident {
  const { waitingFor, endedBy, ms, subject, call = null, command } = longest;
  const minutes = Math.floor(ms / MINUTE_MS);
  const fields = { waiting_for: waitingFor, ended_by: endedBy, minutes, count: parts.length, subject, call };
  return SILENCE.create(fields, spanOver(parts, spanOfGap(longest)), {
    cases: [...cases],
    parts,
    command,
    loss: { wallMs },
  });
}

/** Minutes inside a turn in which nothing was logged. */
export const silences: Detector<State> = {
  name: "silences",
  incidents: [SILENCE],
  categories: { stall: { part: "tools" } },
  fold: {
    start: () => ({ openCalls: 0, byCause: new Map(), jobs: new Map() }),
    on: {
      run_start(state, { at }) {
        noteSignOfLife(state, at);
        state.last = at;
        state.openCalls = 0;
      },
      run_end(state, { at, outcome }) {
        if (outcome === "cancelled") onWaitEnded(state, at, "user");
        state.last = undefined;
        onTurnEnd(state.jobs, at);
      },
      user_input: ({ jobs }, { at }) => onPrompt(jobs, at),
      job_start: ({ jobs }, job) => onJobStart(jobs, job),
      job_end(state, job) {
        const wait = onJobEnd(state.jobs, job);
        const ms = wait ? elapsedMs(wait.from, wait.to) : 0;
        if (wait && ms >= SHORTEST_MS) addGap(state, { ...wait, call: "job", waitingFor: "tool", endedBy: "user", ms });
      },
      entry(state, { at, label }) {
        if (label === "ASSISTANT") onWaitEnded(state, at, "itself");
      },
      assistant_text: (state, { at, text }) => discountWriting(state, at, () => text.length * WRITING_MS.character),
      model_attempt(state, { at, error, final, usage }) {
        if (error && !final) onWaitEnded(state, at, "timeout");
        else discountWriting(state, at, () => (usage?.output ?? 0) * WRITING_MS.token);
      },
      notice(state, { at, steering }) {
        if (steering === "interrupted") onWaitEnded(state, at, "user");
        else noteSignOfLife(state, at);
      },
      compaction: (state, { at }) => void noteSignOfLife(state, at),
      tool_call(state, { at, nested, input, id }) {
        if (nested) noteSignOfLife(state, at);
        else onWaitEnded(state, at, "itself");
        discountWriting(state, at, () => toJsonText(input, id).length * WRITING_MS.character);
        state.openCalls++;
      },
      tool_result: onResult,
    },
    finish(state) {
      countPendingGap(state);
      return [...state.byCause.values()].map(incidentOf);
    },
  },
};
