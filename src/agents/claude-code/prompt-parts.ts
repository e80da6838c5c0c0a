import type { PromptPart } from "../../core/event.js";
import { asArray, asObject, asString, isObject, type JsonObject, own, toJsonText } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";
import { skillParts, toolPart } from "../kit/prompt-parts.js";

/** What the CLI's attachments add to the prompt. */

/** The model sees the output of a hook that succeeded only at these events. */
const HEARD_HOOKS: readonly unknown[] = ["SessionStart", "UserPromptSubmit"];

/** Of a text, or a list of texts. */
function lengthOf(texts: unknown): number {
  if (typeof texts === "string") return texts.length;
  return asArray(texts).reduce((sum: number, text) => sum + (asString(text)?.length ?? 0), 0);
}

const part = (kind: PromptPart["kind"], name: unknown, length: number): PromptPart[] =>
  length > 0 ? [{ kind, name: asString(name) ?? "unknown", length }] : [];

/** Each of a delta's added names, with the length of the text at the same place in another list. */
const added = (names: unknown, texts: unknown): [string, number][] =>
  asArray(names).map((name, index) => [asString(name) ?? "", lengthOf(asArray(texts)[index])]);

const listed = (name: string, items: unknown): PromptPart[] =>
  asArray(items).length > 0 ? part("attachment", name, toJsonText(items).length) : [];

const PARTS: Record<string, (attachment: JsonObject) => PromptPart[]> = {
  skill_listing: ({ content }) => (typeof content === "string" && content ? skillParts(content) : []),
  agent_listing_delta: ({ addedLines }) => part("tools", "subagent listing", lengthOf(addedLines)),
  deferred_tools_delta: ({ addedNames, addedLines }) =>
    added(addedNames, addedLines).map(([tool, length]) => toolPart(tool, length + 1)),
  // A server is named here as its user spelled it, and elsewhere as in the names of its tools.
  mcp_instructions_delta: ({ addedNames, addedBlocks }) =>
    added(addedNames, addedBlocks).flatMap(([server, length]) => part("mcp", server.replace(/[^\w-]/g, "_"), length)),
  hook_additional_context: ({ hookEvent, content }) => part("hook", hookEvent, lengthOf(content)),
  hook_success: ({ hookEvent, content }) =>
    HEARD_HOOKS.includes(hookEvent) ? part("hook", hookEvent, lengthOf(content)) : [],
  hook_blocking_error: ({ hookEvent, blockingError }) =>
    part("hook", hookEvent, lengthOf(asObject(blockingError).blockingError)),
  file: ({ content }) => part("attachment", "attached files", lengthOf(asObject(asObject(content).file).content)),
  edited_text_file: ({ snippet }) => part("attachment", "changed files", lengthOf(snippet)),
  plan_file_reference: ({ planContent }) => part("attachment", "plan", lengthOf(planContent)),
  diagnostics: ({ files }) => listed("diagnostics", files),
  task_reminder: ({ content }) => listed("task reminders", content),
  todo_reminder: ({ content }) => listed("task reminders", content),
};

function decodeSnapshot({ systemPrompt, tools }: JsonObject, out: EventWriter): void {
  out.promptParts(part("system", "prompt", lengthOf(systemPrompt)), "system");
  const definitions = asArray(tools)
    .filter(isObject)
    .filter(({ schema }) => asObject(schema).defer_loading !== true)
    .map((tool) => {
      // `schema` is the whole definition as it is sent, or else only the arguments.
      const sent = "description" in asObject(tool.schema) ? tool.schema : tool;
      return toolPart(asString(tool.name) ?? "", toJsonText(sent).length);
    });
  out.promptParts(definitions, "tools");
}

export function decodePromptParts(attachment: JsonObject, out: EventWriter): void {
  if (attachment.type === "prompt_snapshot") decodeSnapshot(attachment, out);
  else out.promptParts(own(PARTS, asString(attachment.type) ?? "")?.(attachment) ?? []);
}
