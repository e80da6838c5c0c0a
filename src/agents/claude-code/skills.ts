import { asObject, asString, type JsonObject } from "../../core/json.js";
import { tag } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";

const NOT_A_BODY = /^(?:<system-reminder>|<local-command-|\[Image)/;

/** The names of the skills whose bodies are still to come: a slash command's, and that of each `Skill` call. */
export interface SkillsState {
  command?: string;
  byCall: Map<unknown, string | undefined>;
}

export function noteSlashCommand(state: SkillsState, prompt: string): void {
  state.command = prompt.startsWith("<command-message>") ? tag(prompt, "command-name")?.replace(/^\//, "") : undefined;
}

export function noteSkillCall(state: SkillsState, { id, name, input }: JsonObject): void {
  if (name === "Skill") state.byCall.set(id, asString(asObject(input).skill));
}

/** A message that is marked `isMeta`. A skill's body is one, and does not name the skill. */
export function decodeSkillBody(state: SkillsState, text: string, record: JsonObject, out: EventWriter): void {
  const name = state.byCall.get(record.sourceToolUseID) ?? state.command;
  if (name === undefined || NOT_A_BODY.test(text)) return;
  out.instructions("skill", name, text);
  state.byCall.delete(record.sourceToolUseID);
  state.command = undefined;
}
