import { argumentsOf, type EventOf, type ToolCall, type ToolResult } from "../../core/event.js";
import type { Profile } from "../../core/facts.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { rowReader } from "../../core/ledger.js";
import { elapsedMs, pointTo, type Span, spanOf } from "../../core/place.js";
import { allTokens, priceOf, RELATIVE_PRICE } from "../../core/tokens.js";
import { digest } from "../../util/digest.js";
import { MINUTE_MS } from "../../util/format.js";
import { callSubject, commandSubject } from "../../work/names.js";
import { callKey, waits } from "../kit/sameness.js";
import { HABIT_METRICS, HABIT_TRAITS, ownCost } from "./habit.js";

/** Requests that did nothing but ask again whether something had ended. */

export const POLLING = incidentKind(
  "polling",
  {
    polls: [36, "the session's requests that only polled, and that a longer wait would have spared"],
    requests: [40, "all its requests"],
    tokens: [5000000, "the tokens of those polls"],
    call: ["write_stdin", "the tool or command that polled in the longest run of polls"],
    subject: ["npm test", "the command that it waited for, where the log says"],
    ...HABIT_METRICS,
  },
  HABIT_TRAITS,
);

/** Fewer polls in a row are an ordinary wait. */
const LEAST_IN_A_ROW = 3;
/** About the longest that one call can wait, so a poll that often is needed anyway. */
const LONGEST_WAIT_MS = 5 * MINUTE_MS;
/** Code that polls a command, or sleeps. */
const WAITING_CODE = /\b(?:write_stdin|sleep)\(/;

interface Run {
  first: number;
  last: number;
  from: ToolCall["at"];
  span: Span;
  ms: number;
  call: string;
  subject: string | null;
}

export interface Polls {
  /** The two latest calls. A key is kept only for a call that waits or follows a wait. */
  recent: { key?: string; waits: boolean; running: boolean }[];
  /** The latest response that did something other than poll. */
  worked: number;
  /** The command that was last left running. */
  job?: { id: string; subject: string };
  open?: Run;
  spared: [number, number][];
  longest?: Run;
}

export const newPolls = (): Polls => ({ recent: [], worked: 0, spared: [] });

function isWait(call: ToolCall): boolean {
  if (call.action.type === "cell") return typeof call.input === "string" && WAITING_CODE.test(call.input);
  // A call that types into a running command does more than wait.
  return waits(call) && !argumentsOf(call).chars;
}

function isPoll(polls: Polls, call: ToolCall, running: boolean): boolean {
  const waiting = isWait(call);
  const isNearWait = waiting || polls.recent.some((earlier) => earlier.waits);
  const key = isNearWait && call.action.type !== "edit" ? digest(callKey(call)) : undefined;
  const same = key === undefined ? undefined : polls.recent.findLast((earlier) => earlier.key === key);
  const repeats = same !== undefined && (waiting || polls.recent.at(-1)?.waits === true);
  polls.recent = [...polls.recent.slice(-1), { key, waits: waiting, running }];
  // The wait that brings the end of a job is the one that was needed.
  return running ? waiting && call.action.type === "wait" : repeats && !same.running;
}

export function endRun(polls: Polls): void {
  const { open: run, longest } = polls;
  polls.open = undefined;
  if (!run) return;
  const first = run.first + Math.floor(run.ms / LONGEST_WAIT_MS);
  if (run.last - first + 1 < LEAST_IN_A_ROW) return;
  polls.spared.push([first, run.last]);
  if (!longest || run.last - run.first > longest.last - longest.first) polls.longest = run;
}

export function noteJob(polls: Polls, { jobId, command }: EventOf<"job_start">): void {
  if (command !== undefined) polls.job = { id: jobId, subject: commandSubject(command) };
}

export function noteResult(polls: Polls, result: ToolResult): void {
  const { call, outcome, at, ofJob } = result;
  if (!call || call.nested) return;
  const { response } = call.at;
  if (!isPoll(polls, call, outcome === "running")) {
    polls.worked = response;
    if (polls.open?.last === response) polls.open.last--;
    endRun(polls);
  } else if (response > polls.worked) {
    if (polls.open && response > polls.open.last + 1) endRun(polls);
    const subject = polls.job && polls.job.id === ofJob ? polls.job.subject : null;
    const { first = response, from = call.at } = polls.open ?? {};
    const span = spanOf(from, at, pointTo(result));
    polls.open = { first, last: response, from, span, ms: elapsedMs(from, at), call: callSubject(call), subject };
  }
}

export function pollingIn(polls: Polls): Incident[] {
  endRun(polls);
  const { longest, spared } = polls;
  if (!longest) return [];
  const { call, subject } = longest;
  const count = spared.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  const fields = { polls: count, requests: null, tokens: null, call, subject, ...ownCost(0) };
  return [POLLING.create(fields, longest.span, { loss: { responses: spared } })];
}

/** A response's usage may be logged before or after its results, so the polls are weighed from the ledger. */
export function weighPolls(incident: Incident, { ledger, responses }: Profile): Incident {
  const rowAt = rowReader(ledger);
  const usages = (incident.loss?.responses ?? []).flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, index) => rowAt(first + index)?.usage ?? []).flat(),
  );
  const tokens = usages.reduce((sum, usage) => sum + allTokens(usage), 0);
  const cost = usages.reduce((sum, usage) => sum + priceOf(usage, RELATIVE_PRICE), 0);
  return { ...incident, fields: { ...incident.fields, requests: responses, tokens, cost } };
}
