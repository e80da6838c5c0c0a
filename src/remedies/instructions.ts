import { dirname, join, resolve } from "node:path";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { Offer } from "../core/remedy.js";
import { decodeSettings } from "../install/settings.js";
import { readBytes } from "../io/files.js";

/** Whether a project's instruction files say what a remedy would. */

const IMPORT = /(?<=^|\s)@([\w~./-]{1,200}\.md)\b/g;
const MOST_FILES = 100;
/** A blank line, a heading or a list's mark starts the next instruction. */
const NEXT_INSTRUCTION = /\n[ \t\r]{0,80}(?:\n|#|[-*+] |\d{1,3}\. )/;

/** The text of each file that can be read, and of those that it takes in with `@path`. */
export function instructionsIn(paths: readonly string[], { home }: Environment): Map<string, string> {
  const texts = new Map<string, string>();
  const toRead = new Set(paths);
  for (const path of toRead) {
    const bytes = texts.size < MOST_FILES && caught(FileError, () => readBytes(path));
    if (!bytes || bytes instanceof FileError) continue;
    const { text } = decodeSettings(bytes);
    texts.set(path, text);
    for (const [, name = ""] of text.matchAll(IMPORT))
      toRead.add(name.startsWith("~/") ? join(home, name.slice(2)) : resolve(dirname(path), name));
  }
  return texts;
}

/** Only the words count, since a pasted line may be wrapped, quoted or marked up anew. */
const wordsIn = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

/** What is commented out instructs nobody. */
const withoutComments = (text: string): string =>
  text
    .split("<!--")
    .map((part, at) => (at > 0 && part.includes("-->") ? part.slice(part.indexOf("-->")) : part))
    .join(" ");

export function says(instructions: string, { text, mentions }: Pick<Offer, "text" | "mentions">): boolean {
  const inForce = withoutComments(instructions);
  if (wordsIn(inForce).includes(wordsIn(text))) return true;
  const hasEach = (words: string): boolean =>
    mentions?.every((choices) => choices.split("|").some((choice) => words.includes(wordsIn(choice)))) ?? false;
  return inForce.split(NEXT_INSTRUCTION).map(wordsIn).some(hasEach);
}
