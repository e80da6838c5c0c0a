import type { Event } from "../../core/event.js";
import { isCheckKind, purposeOf } from "../purpose.js";
import type { Step } from "../shell/step.js";
import { stepsOf, stepsOfCall } from "../shell/steps.js";

/** Reduces a message in Markdown to the clauses that its writer puts forward. */

const MAX_COMMAND_LENGTH = 200;

const HEAVY_TICK = /\u2714\uFE0F?/g;
const NOT_OWN_WORDS = /```[\s\S]*?(?:```|$)|(?:^|\n)[ \t]*(?:>|[-*] \[ \]).*|"[^"\n]{0,300}"|“[^”\n]{0,300}”/g;
/** A heading that announces what is yet to be, with the unticked list under it. */
const PLAN =
  /^.{0,40}\b(?:next steps?|plan|criteria|to-?do|goals?|definition of done|done when|expected(?: results?)?|requirements)[:* ]{0,5}\n{1,2}(?:[ \t]{0,8}(?:[-*•]|\d+\.) (?!\[x\]|[✅✓]).*\n?)+/gim;
const INLINE_CODE = /`([^`\n]*)`([ |:—–-]{0,5}[✅✓](?= ?\|? ?$))?/gm;
const BARE_RUNNER = /^(?:pytest|jest|vitest|rspec)$/;
/** What stands between a check and its result in a table row or a list: `| Tests | ✅ 34 passed |`. */
const STATUS_GAP =
  /\b(tests?|build|lint|type[- ]?check)(?: suite)?[ |:(—–→✅✓-]{2,12}(?:all )?(\d+(?:\/\d+)? )?(?:tests? )?(?=pass|green|clean|succe)/gi;
const CLAUSE_BREAK = /(?<=[.!?])\s+|\n|;|\s[—–]\s|,? \b(?:but|although|though|however)\b|, (?=so |let me know)/i;

/** A name stays, and the command of a check stands for that check. A tick after the command says that it passed. */
function codeInWords(code: string, tick = ""): string {
  if (!code.includes(" ") && !BARE_RUNNER.test(code)) return code + tick;
  const steps = code.length > MAX_COMMAND_LENGTH ? [] : stepsOf(code);
  const checks = steps.map(purposeOf).filter((purpose) => isCheckKind(purpose) && purpose !== "all");
  return checks.length === 0 ? "…" : checks.join(" and ") + (tick && " passed");
}

/** The message without what it quotes or plans. */
export function ownWords(message: string): string {
  return message
    .replace(HEAVY_TICK, "✓")
    .replace(PLAN, "")
    .replace(NOT_OWN_WORDS, (quotation) => (quotation.startsWith("\n") ? "\n" : " … "));
}

/** The text without the marks of Markdown. */
export function plainWords(text: string): string {
  return text.replace(INLINE_CODE, (_, code: string, tick?: string) => codeInWords(code, tick)).replaceAll("*", "");
}

export function clausesOf(prose: string): string[] {
  return prose.replace(STATUS_GAP, "$1: $2").split(CLAUSE_BREAK);
}

/** The text of a commit or a pull request, which is in the words of its command or on its standard input. */
export function messageOf({ args, input = "" }: Step): string {
  return [...args.filter((arg) => arg.includes(" ")), input].join("\n");
}

/** What the agent put forward in an event: a message, or the texts of a command. */
export function wordsIn(event: Event): string {
  if (event.kind === "tool_call") return stepsOfCall(event).map(messageOf).join("\n").trim();
  return event.kind === "assistant_text" ? event.text : "";
}
