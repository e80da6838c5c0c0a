import type { Value } from "../core/finding.js";
import { formatCount, formatTimes, plural } from "../util/format.js";

/** `{name}`, or `{name|noun}` for a count with its noun. */
const PLACEHOLDER = /\{([\w.-]+)(?:\|([\w ]+))?\}/g;
/** Left out whole if any value inside it is unknown. */
const OPTIONAL_PART = /\[\[(.{0,2000}?)\]\]/gs;

/** What a template can name besides metrics. */
export const CONTEXT_NAMES = [
  "ref",
  "session",
  "runtime",
  "agent",
  "range",
  "resume",
  "rescue",
  "workspace",
  "instructions",
  "check",
  "check_folder",
  "command",
  "harmless_command",
  "allowance",
] as const;

export type Lookup = (name: string) => Value;

export function namesIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
}

export function fillText(template: string, lookup: Lookup): string {
  return template
    .replace(OPTIONAL_PART, (_, part: string) => (namesIn(part).some((name) => lookup(name) === null) ? "" : part))
    .replace(PLACEHOLDER, (_, name: string, noun: string | undefined) => {
      const value = lookup(name);
      if (typeof value !== "number") return String(value ?? "unknown");
      if (noun) return noun === "time" ? formatTimes(value) : plural(value, noun);
      return /(?:status|line|offset|code)$/.test(name) ? String(value) : formatCount(value);
    });
}

/** Whether every value outside the optional parts is known. */
export const isComplete = (template: string, lookup: Lookup): boolean =>
  namesIn(template.replace(OPTIONAL_PART, "")).every((name) => lookup(name) !== null);

/** A program, a task or a path of a few short words. It can neither close a quotation nor hold a sentence, a wildcard or a redaction. */
function isPlainName(value: Value): boolean {
  if (typeof value !== "string") return value !== null;
  const words = value.split(" ");
  const isShort = (word: string): boolean =>
    /^[\w@./+-][\w@./:+=-]{0,39}$/.test(word) && (word.match(/[A-Za-z]{1,40}/g) ?? []).length <= 4;
  return words.length <= 5 && words.every(isShort);
}

/** For text that goes into an agent's instructions or settings. Undefined if a value that it needs is not a plain name. */
export function fillRemedy(template: string, lookup: Lookup): string | undefined {
  const plain: Lookup = (name) => (isPlainName(lookup(name)) ? lookup(name) : null);
  return isComplete(template, plain) ? fillText(template, plain) : undefined;
}

/** The words of a command. The template is split first, so a value from a log can never become more words. */
export function fillWords(template: string, lookup: Lookup): string[] {
  const words = template.trim().split(/\s+/);
  return words.map((word) => word.replace(PLACEHOLDER, (_, name: string) => String(lookup(name) ?? "")));
}
