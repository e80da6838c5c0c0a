import type { JobRecord } from "../../agents/registry.js";
import type { Collector } from "../../core/collector.js";
import { isoTime } from "../../util/format.js";

export interface ListedJob {
  job: JobRecord;
  callId?: string;
  childId?: string;
}

/** Background commands and subagents, in the order in which they started. */
export function jobListFold(): Collector<ListedJob[]> {
  const jobs = new Map<string, ListedJob>();
  const childOfCall = new Map<string, string>();
  return {
    on: {
      job_start({ jobId, type, command, callId, at }) {
        const job = {
          job_id: jobId,
          type,
          status: "running",
          output_bytes: null,
          started_at: isoTime(at.time),
          command,
        };
        jobs.set(jobId, { job, callId });
      },
      child_link({ callId, childId }) {
        if (callId) childOfCall.set(callId, childId);
      },
      job_end({ jobId, status, reason, exitCode, outputBytes, childId, at }) {
        const listed = jobs.get(jobId) ?? { job: { job_id: jobId, started_at: null } };
        const ending = { status, reason, exit_code: exitCode, ended_at: isoTime(at.time) ?? undefined };
        jobs.set(jobId, { ...listed, childId, job: { ...listed.job, ...ending, output_bytes: outputBytes ?? null } });
      },
    },
    finish: () =>
      [...jobs.values()].map((listed) => ({
        ...listed,
        childId: listed.childId ?? childOfCall.get(listed.callId ?? ""),
      })),
  };
}
