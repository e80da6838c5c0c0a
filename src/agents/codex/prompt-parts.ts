import type { PromptPart } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject, toJsonText } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";
import { skillParts, toolPart } from "../kit/prompt-parts.js";

/** What the CLI adds to the prompt besides the conversation. */

const TAG = /^<([\w ]{1,40})>/;
const SKILLS_END = "\n### How to use";

/** A list of tools and of namespaces that hold tools. A deferred tool is not sent. */
function toolParts(list: unknown): PromptPart[] {
  return asArray(list)
    .map(asObject)
    .flatMap((item) =>
      (item.type === "namespace" ? asArray(item.tools).map(asObject) : [item])
        .filter((tool) => tool.deferLoading !== true && tool.defer_loading !== true)
        .map((tool) => toolPart(asString(item.name) ?? "", toJsonText(tool).length)),
    );
}

export function decodeToolDefinitions(list: unknown, out: EventWriter): void {
  out.promptParts(toolParts(list), "tools");
}

/** Gives the length of the system prompt. */
export function decodeMetaParts(
  { base_instructions, dynamic_tools }: JsonObject,
  out: EventWriter,
): number | undefined {
  const length = asString(asObject(base_instructions).text)?.length;
  if (length) out.promptParts([{ kind: "system", name: "prompt", length }], "system");
  decodeToolDefinitions(dynamic_tools, out);
  return length;
}

function partsOfBlock(text: string): PromptPart[] {
  const name = TAG.exec(text)?.[1];
  if (name !== "skills_instructions")
    return [{ kind: "system", name: name ?? "developer messages", length: text.length }];
  const [from, to] = [text.indexOf("\n### Available skills"), text.indexOf(SKILLS_END)];
  const listing = from < 0 ? "" : text.slice(from, to < from ? undefined : to);
  return [...skillParts(listing), { kind: "skills", name: "", length: text.length - listing.length }];
}

/** Newer versions send the system prompt as the first developer message, where `decodeMetaParts` has counted it. */
export function decodeDeveloperMessage(
  { content }: JsonObject,
  systemLength: number | undefined,
  out: EventWriter,
): void {
  const texts = asArray(content).map((block) => asString(asObject(block).text) ?? "");
  out.promptParts(texts.filter(({ length }) => length > 0 && length !== systemLength).flatMap(partsOfBlock));
}
