import type { Tokens } from "../../core/event.js";
import { asCount, asObject, asString, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { addTokens, noTokens, tokensBeyond } from "../../core/tokens.js";
import { outputOf } from "../kit/runs.js";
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
export function totalOf(result: JsonObject): Tokens {
  const models = Object.values(asObject(result.modelUsage)).map(asObject);
  return sumOf(
    models.map((model) => ({
      input: asCount(model.inputTokens),
      output: asCount(model.outputTokens),
      cache_read: asCount(model.cacheReadInputTokens),
      cache_write: asCount(model.cacheCreationInputTokens),
    })),
  );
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
