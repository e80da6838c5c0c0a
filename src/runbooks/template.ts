import type { Value } from "../core/incident.js";
import { formatCount, plural } from "../util/format.js";

/** `{name}`, or `{name|noun}` for a count with its noun. */
const PLACEHOLDER = /\{([\w.-]+)(?:\|([\w ]+))?\}/g;
/** Left out whole if any value inside it is unknown. */
const OPTIONAL_PART = /\[\[(.{0,2000}?)\]\]/gs;

/** What a template can name besides metrics. */
export const CONTEXT_NAMES = ["ref", "session", "runtime", "agent", "range", "resume"] as const;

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
      return noun
        ? plural(value, noun)
        : /(?:status|line|offset|code)$/.test(name)
          ? String(value)
          : formatCount(value);
    });
}

/** The words of a command. The template is split first, so a value from a log can never become more words. */
export function fillWords(template: string, lookup: Lookup): string[] {
  const words = template.trim().split(/\s+/);
  return words.map((word) => word.replace(PLACEHOLDER, (_, name: string) => String(lookup(name) ?? "")));
}
