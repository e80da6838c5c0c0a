import type { Position, ToolCall, ToolResult } from "../../core/event.js";
import { errorClassOf } from "../../figures/error-class.js";
import { digest } from "../../util/digest.js";
import { callSubject, shortName } from "../../work/names.js";
import { callKey, resultKey, waits, withoutWaits } from "../kit/sameness.js";

const IDENTIFYING_LENGTH = 4000;

interface CallDigest {
  key: string;
  identity: string;
  tool: string;
  subject: string;
}

interface ResultDigest {
  key: string;
  errorClass: string;
}

/** A call with its result. Most repeat nothing, so each half is reduced to digests only when it is first compared. */
export interface Try {
  call: ToolCall | CallDigest;
  result: ToolResult | ResultDigest;
  callId: string;
  calledAt: Position;
  answeredAt: Position;
  /** Of the file's path or the command line. */
  targetLength: number;
  failed: boolean;
  mayHaveChangedThings: boolean;
  waits: boolean;
  stillRunning: boolean;
}

function targetOf({ action }: ToolCall): string {
  if (action.type === "edit") return action.changes[0]?.path ?? "";
  return action.type === "shell" ? withoutWaits(action.command, action) : action.type === "read" ? action.path : "";
}

export function tryOf(call: ToolCall, result: ToolResult, failed: boolean): Try {
  const { action } = call;
  return {
    call,
    result,
    callId: call.id,
    calledAt: call.at,
    answeredAt: result.at,
    targetLength: targetOf(call).length,
    failed,
    mayHaveChangedThings: !failed && action.type !== "read" && action.type !== "search",
    waits: waits(call) && result.outcome !== "timeout",
    stillRunning: result.outcome === "running",
  };
}

export function callDigest(attempt: Try): CallDigest {
  const { call } = attempt;
  if (!("action" in call)) return call;
  const key = callKey(call);
  const identity = digest(key.slice(0, IDENTIFYING_LENGTH));
  attempt.call = {
    key: key.length > IDENTIFYING_LENGTH ? digest(key) : identity,
    identity,
    tool: shortName(call.name),
    subject: callSubject(call),
  };
  return attempt.call;
}

export function resultDigest(attempt: Try): ResultDigest {
  const { result, failed } = attempt;
  if (!("text" in result)) return result;
  attempt.result = { key: resultKey(result), errorClass: failed ? errorClassOf(result.text) : "none" };
  return attempt.result;
}

export function sealTry(attempt: Try): void {
  callDigest(attempt);
  resultDigest(attempt);
}

export function sameCall(a: Try, b: Try): boolean {
  if (a.targetLength !== b.targetLength) return false;
  if ("action" in a.call && "action" in b.call)
    return a.call.name === b.call.name && targetOf(a.call) === targetOf(b.call) && callKey(a.call) === callKey(b.call);
  return callDigest(a).key === callDigest(b).key;
}

export const sameResult = (a: Try, b: Try): boolean => resultDigest(a).key === resultDigest(b).key;

export function sameTries(a: readonly Try[], b: readonly Try[]): boolean {
  return (
    a.length === b.length && a.every((one, index) => b[index] && sameCall(one, b[index]) && sameResult(one, b[index]))
  );
}
