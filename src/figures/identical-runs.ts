import type { ToolCall, ToolResult } from "../core/event.js";
import type { Health } from "../core/facts.js";
import { isObject, sameJson } from "../core/json.js";
import { byText } from "../util/collections.js";
import { digest } from "../util/digest.js";

interface Run {
  tool: string;
  firstEntry: number;
  lastEntry: number;
  length: number;
  errors: number;
}

/** Runs of neighbouring calls with one name and the same arguments. */
export interface IdenticalRuns {
  current?: Run;
  /** The call that the current run repeats, or once sealed the digest of its arguments. */
  repeated?: ToolCall | string;
  /** The first of the longest. */
  longest?: Run;
  ofOpenCall: Map<string, Run>;
}

function argumentsDigest({ id, input, rawInput }: ToolCall): string {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(byText(([key]) => key))) : value;
  try {
    return digest(rawInput ?? JSON.stringify(input, sorted) ?? "");
  } catch {
    return id; // Nested too deeply to compare.
  }
}

function sameArguments(earlier: ToolCall | string | undefined, call: ToolCall): boolean {
  if (typeof earlier !== "object") return earlier === argumentsDigest(call);
  return earlier.rawInput !== undefined ? earlier.rawInput === call.rawInput : sameJson(earlier.input, call.input);
}

export function addCall(runs: IdenticalRuns, call: ToolCall): void {
  if (runs.current?.tool !== call.name || !sameArguments(runs.repeated, call)) {
    runs.current = { tool: call.name, firstEntry: call.at.entry, lastEntry: 0, length: 0, errors: 0 };
    runs.repeated = call;
  }
  runs.current.lastEntry = call.at.entry;
  if (++runs.current.length > (runs.longest?.length ?? 0)) runs.longest = runs.current;
  runs.ofOpenCall.set(call.id, runs.current);
}

export function addResult({ ofOpenCall }: IdenticalRuns, { callId, isError }: ToolResult): void {
  const run = ofOpenCall.get(callId);
  ofOpenCall.delete(callId);
  if (run && isError) run.errors++;
}

export function sealRuns(runs: IdenticalRuns): void {
  if (typeof runs.repeated === "object") runs.repeated = argumentsDigest(runs.repeated);
}

export function longestRun({ longest }: IdenticalRuns): Health["longest_identical_run"] {
  return {
    tool: longest?.tool ?? "",
    length: longest?.length ?? 0,
    all_errors: longest !== undefined && longest.errors >= longest.length,
    first_entry: longest?.firstEntry ?? 0,
    last_entry: longest?.lastEntry ?? 0,
  };
}
