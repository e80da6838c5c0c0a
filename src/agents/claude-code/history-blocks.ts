import type { Defect, Omission } from "../../core/history.js";
import { asArray, asObject, asString, type JsonObject } from "../../core/json.js";
import { IMAGE_REMOVED, MAX_IMAGE_LENGTH, MAX_TEXT_LENGTH, MEDIA_REMOVED, shortened } from "../kit/mending.js";

export interface BlockRules {
  rejected: boolean;
  /** The ids of the calls so far. One can have a result on each of several branches. */
  calls: Set<unknown>;
  note(what: Defect | Omission): void;
}

export const isThinking = ({ type }: JsonObject): boolean => type === "thinking" || type === "redacted_thinking";

export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

function mendText(block: JsonObject, { note }: BlockRules): JsonObject | undefined {
  const text = asString(block.text) ?? "";
  const isEmpty = !/\S/.test(text);
  if (!isEmpty && text.length <= MAX_TEXT_LENGTH) return block;
  note(isEmpty ? "empty_block" : "oversized_block");
  return isEmpty ? undefined : { ...block, text: shortened(text) };
}

function mendBlock(block: JsonObject, rules: BlockRules): JsonObject | undefined {
  const { note, rejected, calls } = rules;
  switch (block.type) {
    case "text":
      return mendText(block, rules);
    case "thinking":
    case "redacted_thinking": {
      // Empty thinking text is normal: the signature carries it.
      const signed = Boolean(block.signature ?? block.data);
      if (signed && !rejected) return block;
      note(signed ? "thinking" : "unsigned_thinking");
      return undefined;
    }
    case "image": {
      const oversized = (asString(asObject(block.source).data)?.length ?? 0) > MAX_IMAGE_LENGTH;
      if (!oversized && !rejected) return block;
      note(oversized ? "oversized_block" : "image");
      return { type: "text", text: IMAGE_REMOVED };
    }
    case "tool_use":
      calls.add(block.id);
      return block;
    case "tool_result":
      if (calls.has(block.tool_use_id))
        return block.content ? { ...block, content: mendContent(block.content, rules) } : block;
      note("orphan_result");
      return undefined;
    default:
      // Whatever has a source is a document or other media.
      if (!rejected || !block.source) return block;
      note("media");
      return { type: "text", text: MEDIA_REMOVED };
  }
}

/** A message's content as the provider will take it. A string stays a string. */
export function mendContent(content: unknown, rules: BlockRules): string | JsonObject[] {
  const blocks = blocksOf(content).flatMap<JsonObject>((block) => mendBlock(block, rules) ?? []);
  return typeof content === "string" ? (asString(blocks[0]?.text) ?? "") : blocks;
}
