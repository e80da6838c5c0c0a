import type { Tokens } from "../../core/event.js";
import { asCount, asObject, asString, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { addTokens, allTokens, noTokens, tokensBeyond } from "../../core/tokens.js";
import { outputOf } from "../kit/runs.js";
import { costsOf } from "./costs.js";
import { MARKS } from "./headless-marks.js";
import { tokensOf } from "./responses.js";

/** The usage of each response in a headless run's output, by its id. */
export interface SettledUsage {
  byResponse: Map<string, Tokens>;
  /** A `result` follows the last response. Without one, the output counts are placeholders. */
  complete: boolean;
}

const sumOf = (parts: readonly Tokens[]): Tokens => parts.reduce(addTokens, noTokens());

/** The running total in a `result`, subagents included. */
const totalOf = (result: JsonObject): Tokens => sumOf(costsOf(result).map(({ usage }) => usage));

/** What each model used, in a run that printed only its result. `usage` leaves out subagents, and names no model. */
export function loneUsage(result: JsonObject): { model?: string; usage: Tokens }[] {
  const models = costsOf(result).sort((a, b) => allTokens(b.usage) - allTokens(a.usage));
  const delegated = asCount(asObject(result.subagent_stats).spawned) > 0;
  const parts = delegated ? models : [{ model: models[0]?.model, usage: tokensOf(asObject(result.usage)) }];
  return parts.filter(({ usage }) => allTokens(usage) > 0);
}

/**
 * Each response is printed before its output has been counted, and only a `result` has the sums. What they hold beyond
 * the responses goes to the turn's last one, and for subagents to the last one of any subagent.
 */
export function settleUsage(session: Session): SettledUsage {
  const byResponse = new Map<string, Tokens>();
  let turn: Tokens[] = [];
  let lastOfChild: Tokens | undefined;
  let total = noTokens();
  for (const { record } of outputOf(session, MARKS)) {
    const { id, model, usage } = asObject(record?.message);
    if (record?.type === "result") {
      const last = turn.at(-1);
      if (last) addTokens(last, tokensBeyond(tokensOf(asObject(record.usage)), sumOf(turn)));
      turn = [];
      total = totalOf(record);
    } else if (record?.type === "assistant" && model !== "<synthetic>" && !byResponse.has(asString(id) ?? "")) {
      const tokens = tokensOf(asObject(usage));
      byResponse.set(asString(id) ?? "", tokens);
      if (record.parent_tool_use_id) lastOfChild = tokens;
      else turn.push(tokens);
    }
  }
  if (lastOfChild) addTokens(lastOfChild, tokensBeyond(total, sumOf([...byResponse.values()])));
  return { byResponse, complete: turn.length === 0 };
}
