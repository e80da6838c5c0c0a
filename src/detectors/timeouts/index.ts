import type { Position, ToolCall } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { elapsedMs, type Incident, incident, spanOf } from "../../core/incident.js";
import { callSubject, commandSubject } from "../../figures/subject.js";
import { newRecent, recall, remember } from "../../util/recent.js";
import { callKey } from "../kit/sameness.js";
import { groupIn } from "../kit/strongest.js";

const REMEMBERED_JOBS = 500;

interface Series {
  first: Position;
  last: Position;
  /** One timeout can be both a result and a job's end, so the two are counted apart. */
  results: number;
  jobs: number;
  /** The last call that timed out, until it is run again or collected. */
  unfinished?: { callId: string; jobId?: string; runOver: boolean; ended?: boolean };
  responses: [number, number][];
  wallMs: number;
}

/** Commands that ran out of time, by program. */
export function timeoutsFold(): Fold<Incident[]> {
  const bySubject = new Map<string, Series>();
  const jobCommands = newRecent<string, string>(REMEMBERED_JOBS);
  const unfinished = (): Series[] => [...bySubject.values()].filter((series) => series.unfinished);

  function seriesOf(subject: string, first: Position, last: Position): Series {
    const series = groupIn(bySubject, subject, () => ({ first, last, results: 0, jobs: 0, responses: [], wallMs: 0 }));
    series.last = last.entry >= series.last.entry ? last : series.last;
    return series;
  }

  function followUp(call: ToolCall): void {
    if (bySubject.size === 0 || unfinished().length === 0) return;
    const again = bySubject.get(callSubject(call));
    for (const series of unfinished()) {
      const jobId = series.unfinished?.jobId;
      const collected = series.unfinished?.ended || (jobId && callKey(call).includes(jobId));
      if (series === again || collected) series.unfinished = undefined;
    }
  }

  /** It ran to its end in the background. If the turn was over by then, the agent has yet to take the work up. */
  function onFinished(jobId: string): void {
    for (const series of unfinished()) {
      if (series.unfinished?.jobId !== jobId) continue;
      series.unfinished = series.unfinished.runOver ? { ...series.unfinished, ended: true } : undefined;
    }
  }

  return {
    on: {
      tool_call: followUp,
      tool_result({ at, call, outcome }) {
        if (outcome !== "timeout" || !call || call.action.type === "wait") return;
        const series = seriesOf(callSubject(call), call.at, at);
        series.results++;
        series.unfinished = { callId: call.id, runOver: false };
        series.wallMs += elapsedMs(call.at, at);
        if (series.responses.length < REMEMBERED_JOBS) series.responses.push([call.at.response, call.at.response]);
      },
      job_start({ jobId, callId, command }) {
        if (command) remember(jobCommands, jobId, command);
        for (const series of unfinished())
          if (callId && series.unfinished?.callId === callId) series.unfinished.jobId = jobId;
      },
      job_end({ at, jobId, status, reason }) {
        if (reason !== "run_timeout" && (status === "completed" || status === "failed")) onFinished(jobId);
        if (reason === "run_timeout") seriesOf(commandSubject(recall(jobCommands, jobId) ?? "job"), at, at).jobs++;
      },
      run_end({ outcome }) {
        for (const series of unfinished()) if (series.unfinished) series.unfinished.runOver ||= outcome === "completed";
      },
    },
    finish: () =>
      [...bySubject].map(([subject, { first, last, results, jobs, unfinished, responses, wallMs }]) => {
        const fields = { count: Math.max(results, jobs), subject, dropped: unfinished?.runOver ?? false };
        return incident("timeout", fields, spanOf(first, last), { loss: { responses, wallMs } });
      }),
  };
}
