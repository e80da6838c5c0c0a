import type { Detector } from "../../core/detector.js";
import { argumentsOf, type EventOf, type Position, type ToolCall, type ToolResult } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { elapsedMs, type Pointer, pointTo, type Span, spanAt, spanOf } from "../../core/place.js";
import { callCases, callId, commandCases, commandId } from "../../figures/call-id.js";
import { getOrAdd } from "../../util/collections.js";
import { tailOf } from "../../work/checks/output.js";
import { callSubject, commandSubject } from "../../work/names.js";
import { callKey } from "../kit/sameness.js";

const TIMEOUT = incidentKind("timeout", {
  count: [1, "how often this command ran out of time"],
  subject: ["npm test", "the program"],
  seconds: [120, "the longest time that it was given, if the log shows that"],
  own_limit: [false, "the agent set that limit itself"],
  server_failed: [false, "its output shows that a server answered with an error, or could not be reached"],
  worked_seconds: [200, "how long it took when it later ran to its end, if it did"],
  dropped: [true, "after the last timeout it was never run again or collected"],
});

const SERVER_FAILED =
  /\b(?:HTTP(?:\/[\d.]{1,3})?|status(?: code)?|code|error|returned)\W{1,4}5\d\d\b|^5\d\d$|Internal Server Error|Bad Gateway|Service Unavailable|ECONNREFUSED|Connection refused/im;

/** What ran. */
interface Command {
  id: string;
  subject: string;
  cases: string[];
}

const UNKNOWN_JOB: Command = { id: "job", subject: "job", cases: [] };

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
  longestMs: number;
  ownLimit?: boolean;
  serverFailed?: boolean;
  /** The run that ended in time, after the last timeout. */
  worked?: { ms: number; call: Pointer };
}

/** The last call of a series that timed out, until it is run again or collected. */
interface Unfinished {
  callId: string;
  jobId?: string;
  runOver: boolean;
  /** It ran to its end in the background, after the turn was over. */
  ended?: boolean;
}

/** Each map but the last is by the id of the command. */
interface State {
  series: Map<string, Series>;
  unfinished: Map<string, Unfinished>;
  commandOfJob: Map<string, Command>;
}

function addTimeout(state: State, { id, subject, cases }: Command, shown: ToolResult | EventOf<"job_end">): Series {
  const [first, last] = [(("call" in shown && shown.call) || shown).at, shown.at];
  const series = getOrAdd(state.series, id, (): Series => {
    return {
      subject,
      cases: new Set(),
      first,
      last,
      parts: [],
      results: 0,
      jobs: 0,
      responses: [],
      wallMs: 0,
      longestMs: 0,
    };
  });
  if (last.entry >= series.last.entry) series.last = last;
  for (const one of cases) series.cases.add(one);
  series.parts.push(spanAt(shown));
  return series;
}

function onResult(state: State, result: ToolResult): void {
  const { at, call, outcome, text } = result;
  if (!call || call.action.type === "wait") return;
  const ms = elapsedMs(call.at, at);
  const earlier = outcome === "ok" && state.series.size > 0 && state.series.get(callId(call));
  if (earlier && callCases(call).every((one) => earlier.cases.has(one))) earlier.worked ??= { ms, call: pointTo(call) };
  if (outcome !== "timeout") return;
  const ran = { id: callId(call), subject: callSubject(call), cases: callCases(call) };
  const series = addTimeout(state, ran, result);
  const { timeout, timeout_ms = timeout } = argumentsOf(call);
  series.results++;
  series.wallMs += ms;
  series.longestMs = Math.max(series.longestMs, ms);
  series.ownLimit = timeout_ms !== undefined;
  series.serverFailed ||= SERVER_FAILED.test(tailOf(text));
  series.worked = undefined;
  series.responses.push([call.at.response, call.at.response]);
  state.unfinished.set(ran.id, { callId: call.id, runOver: false });
}

function incidentOf(id: string, series: Series, dropped: boolean): Incident {
  const { subject, cases, first, last, parts, results, jobs, responses, wallMs, worked } = series;
  const fields = {
    count: Math.max(results, jobs),
    subject,
    seconds: Math.round(series.longestMs / 1000) || null,
    own_limit: series.ownLimit ?? false,
    server_failed: series.serverFailed ?? false,
    worked_seconds: worked ? Math.round(worked.ms / 1000) : null,
    dropped,
  };
  // A result has words to quote, and a job's end has none.
  const best = parts.findLast(({ evidence }) => evidence?.[0]?.kind === "tool_result") ?? parts.at(-1);
  const span = { ...spanOf(first, last, ...(best?.evidence ?? [])), ending: worked?.call };
  return TIMEOUT.create(fields, span, { subjectId: id, cases: [...cases], parts, loss: { responses, wallMs } });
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
  categories: { timeout: { part: "tools" } },
  fold: {
    start: () => ({ series: new Map(), unfinished: new Map(), commandOfJob: new Map() }),
    on: {
      tool_call: followUp,
      tool_result: onResult,
      job_start({ unfinished, commandOfJob }, { jobId, callId: startedBy, command }) {
        if (command)
          commandOfJob.set(jobId, {
            id: commandId(command),
            subject: commandSubject(command),
            cases: commandCases(command),
          });
        for (const call of unfinished.values()) if (call.callId === startedBy) call.jobId = jobId;
      },
      job_end(state, end) {
        const { jobId, status, reason } = end;
        if (reason === "run_timeout") addTimeout(state, state.commandOfJob.get(jobId) ?? UNKNOWN_JOB, end).jobs++;
        else if (status === "completed" || status === "failed") onJobFinished(state, jobId);
        state.commandOfJob.delete(jobId);
      },
      run_end({ unfinished }, { outcome }) {
        for (const call of unfinished.values()) call.runOver ||= outcome === "completed";
      },
    },
    finish: ({ series, unfinished }) =>
      [...series].map(([id, one]) => incidentOf(id, one, unfinished.get(id)?.runOver ?? false)),
  },
};
