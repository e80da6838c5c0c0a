import type { Detector } from "../../core/detector.js";
import type { Position, ToolCall } from "../../core/event.js";
import { elapsedMs, incidentKind, type Span, spanOf } from "../../core/incident.js";
import { callCases, callId, commandCases, commandId } from "../../figures/call-id.js";
import { getOrAdd } from "../../util/collections.js";
import { callSubject, commandSubject } from "../../work/names.js";
import { quoteTimeout } from "../kit/quotes.js";
import { callKey } from "../kit/sameness.js";

const TIMEOUT = incidentKind(
  "timeout",
  {
    count: [1, "how often this command ran out of time"],
    subject: ["npm test", "the program"],
    dropped: [true, "after the last timeout it was never run again or collected"],
  },
  { quote: quoteTimeout },
);

/** What ran. */
interface Work {
  id: string;
  subject: string;
  cases: string[];
}

const UNKNOWN_JOB: Work = { id: "job", subject: "job", cases: [] };

interface Series {
  subject: string;
  cases: Set<string>;
  first: Position;
  last: Position;
  parts: Span[];
  /** One timeout can be both a result and a job's end, so the two are counted apart. */
  results: number;
  jobs: number;
  responses: [number, number][];
  wallMs: number;
}

/** The last call of a series that timed out, until it is run again or collected. */
interface Unfinished {
  callId: string;
  jobId?: string;
  runOver: boolean;
  /** It ran to its end in the background, after the turn was over. */
  ended?: boolean;
}

/** Each map but the last is by the id of the work. */
interface State {
  series: Map<string, Series>;
  unfinished: Map<string, Unfinished>;
  workOfJob: Map<string, Work>;
}

function addTimeout(state: State, { id, subject, cases }: Work, first: Position, last: Position): Series {
  const series = getOrAdd(state.series, id, (): Series => {
    return { subject, cases: new Set(), first, last, parts: [], results: 0, jobs: 0, responses: [], wallMs: 0 };
  });
  if (last.entry >= series.last.entry) series.last = last;
  for (const one of cases) series.cases.add(one);
  series.parts.push(spanOf(first, last));
  return series;
}

function followUp({ unfinished }: State, call: ToolCall): void {
  if (unfinished.size === 0) return;
  unfinished.delete(callId(call));
  for (const [id, { ended, jobId }] of unfinished)
    if (ended || (jobId && callKey(call).includes(jobId))) unfinished.delete(id);
}

function onJobFinished({ unfinished }: State, jobId: string): void {
  for (const [id, call] of unfinished) {
    if (call.jobId !== jobId) continue;
    if (call.runOver) call.ended = true;
    else unfinished.delete(id);
  }
}

/** Commands that ran out of time, by program. */
export const timeouts: Detector<State> = {
  name: "timeouts",
  incidents: [TIMEOUT],
  fold: {
    start: () => ({ series: new Map(), unfinished: new Map(), workOfJob: new Map() }),
    on: {
      tool_call: followUp,
      tool_result(state, { at, call, outcome }) {
        if (outcome !== "timeout" || !call || call.action.type === "wait") return;
        const work = { id: callId(call), subject: callSubject(call), cases: callCases(call) };
        const series = addTimeout(state, work, call.at, at);
        series.results++;
        series.wallMs += elapsedMs(call.at, at);
        series.responses.push([call.at.response, call.at.response]);
        state.unfinished.set(work.id, { callId: call.id, runOver: false });
      },
      job_start({ unfinished, workOfJob }, { jobId, callId: startedBy, command }) {
        if (command)
          workOfJob.set(jobId, {
            id: commandId(command),
            subject: commandSubject(command),
            cases: commandCases(command),
          });
        for (const call of unfinished.values()) if (call.callId === startedBy) call.jobId = jobId;
      },
      job_end(state, { at, jobId, status, reason }) {
        if (reason === "run_timeout") addTimeout(state, state.workOfJob.get(jobId) ?? UNKNOWN_JOB, at, at).jobs++;
        else if (status === "completed" || status === "failed") onJobFinished(state, jobId);
        state.workOfJob.delete(jobId);
      },
      run_end({ unfinished }, { outcome }) {
        for (const call of unfinished.values()) call.runOver ||= outcome === "completed";
      },
    },
    finish: ({ series, unfinished }) =>
      [...series].map(([id, { subject, cases, first, last, parts, results, jobs, responses, wallMs }]) => {
        const fields = { count: Math.max(results, jobs), subject, dropped: unfinished.get(id)?.runOver ?? false };
        return TIMEOUT.create(fields, spanOf(first, last), {
          subjectId: id,
          cases: [...cases],
          parts,
          loss: { responses, wallMs },
        });
      }),
  },
};
