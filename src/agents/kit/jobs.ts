import type { JobStatus } from "../../core/event.js";

/** A job's `reason` in serf's words, for a runtime that records only a status and an exit code. */
export function exitReason(status: JobStatus, exitCode: number | undefined): string {
  if (exitCode === undefined || status === "stopped" || status === "cancelled") return status;
  return exitCode === 0 ? "exit_zero" : "exit_nonzero";
}
