import type { EntryLabel, ToolCall } from "../../core/event.js";
import { newRecent, type Recent } from "../../util/recent.js";
import type { Job } from "./jobs.js";

export const MAX_OPEN_CALLS = 500;
const REMEMBERED_JOB_NAMES = 1000;

/** The part of an `EventWriter` that goes into a checkpoint. */
export interface WriterState {
  seq: number;
  offset: number;
  time: number | null;
  entry: number;
  entryLabel?: EntryLabel;
  responses: number;
  /** Whether any response has had cache counts. Undefined until one has had a prompt. */
  recordsCache?: boolean;
  runs: number;
  runId: string | null;
  running: boolean;
  /** The latest attempt was aborted by the user, which agents log as a failure. */
  aborted?: boolean;
  groups: number;
  attemptsInGroup: number;
  /** Calls that have long had no result, without their arguments. */
  staleCalls: Recent<string, ToolCall>;
  /** The ids of the latest calls that have a result. */
  answered: string[];
  jobs: Recent<string, Job>;
}

export function newWriterState(): WriterState {
  return {
    seq: 0,
    offset: 0,
    time: null,
    entry: 0,
    responses: 0,
    runs: 0,
    runId: null,
    running: false,
    groups: 0,
    attemptsInGroup: 0,
    staleCalls: newRecent(MAX_OPEN_CALLS),
    answered: [],
    jobs: newRecent(REMEMBERED_JOB_NAMES),
  };
}
