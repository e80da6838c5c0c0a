import { asObject, type JsonObject } from "../../core/json.js";
import { tag } from "../kit/content.js";

/** Telling what a person typed from all else that is logged in the user's role. */

const FROM_THE_CLI =
  /^\s*(?:<(?:command-|local-command-|bash-std|user-prompt-submit-hook>)|This session is being continued from a previous)/;
const FROM_AN_AGENT = /^\s*(?:Another Claude session sent a message:\s*)?<(?:teammate|agent)-message\b/;
const ADDED_CONTEXT = /<(system[-_]reminder|system_instruction|ide_\w{1,30})>[\s\S]*?(?:<\/\1>|$)/g;

export const isFromAnAgent = (text: string): boolean => FROM_AN_AGENT.test(text);

/** The part of a message that a person typed. Undefined if no person sent it. */
export function typedPart(text: string, record: JsonObject): string | undefined {
  const origin = asObject(record.origin).kind ?? "human";
  if (record.isMeta === true || record.isCompactSummary === true || origin !== "human") return undefined;
  // A command for the model starts with this tag, and one that the CLI handles itself starts with its name.
  if (text.startsWith("<command-message>"))
    return `${tag(text, "command-name") ?? ""} ${tag(text, "command-args") ?? ""}`.trim();
  if (FROM_THE_CLI.test(text) || isFromAnAgent(text)) return undefined;
  const typed = text.replace(ADDED_CONTEXT, "");
  return typed === text ? text : typed.trim() || undefined;
}
