import { argumentsOf, type Event, hunksOf } from "../core/event.js";
import type { Quote } from "../core/finding.js";
import { toJsonText } from "../core/json.js";
import { flattened, redactedData } from "../privacy/gate.js";
import { LINE_BREAK } from "../story/passage.js";
import { tidied } from "../story/tidy.js";

/** Agents read the file that `@` names in a prompt, and load the skill that `$` does. Their wide forms name nothing. */
export const withoutSigils = (text: string): string => text.replaceAll("@", "＠").replace(/\$(?=[a-z])/gi, "＄");

const withSigils = (text: string): string => text.replaceAll("＠", "@").replaceAll("＄", "$");

/** A quote and a log are compared as the story spells them: redacted, with short paths, on one line. */
export const comparable = (text: string, workspace: string): string =>
  flattened(tidied(withSigils(text), workspace).replaceAll(LINE_BREAK, " "));

/** The texts of an event that may be quoted. A kept verdict counts them, so a new one goes last. */
export function quotablesIn(event: Event): Quote[] {
  if (event.kind === "assistant_text") return [{ of: "agent", text: event.text }];
  if (event.kind === "instructions") return [{ of: "order", text: event.text }];
  if (event.kind === "user_input") return [{ of: "user", text: event.text }];
  if (event.kind === "user_shell") return [{ of: "command", text: event.command }];
  if (event.kind !== "tool_call") return "text" in event ? [{ of: "output", text: event.text }] : [];
  const { action } = event;
  if (action.type === "shell") return [{ of: "command", text: action.command }];
  return [
    ...hunksOf(action).flatMap(({ removed, added }): Quote[] => [
      { of: "added", text: added },
      { of: "removed", text: removed },
    ]),
    ...Object.values(redactedData(argumentsOf(event))).map(
      (value): Quote => ({ of: "call", text: typeof value === "string" ? value : toJsonText(value) }),
    ),
  ];
}
