import type { Offer } from "../core/remedy.js";
import { withoutComments } from "../install/instructions.js";

/** Whether a project's instruction files say what a remedy would. */

/** A blank line, a heading or a list's mark starts the next instruction. */
const NEXT_INSTRUCTION = /\n[ \t\r]{0,80}(?:\n|#|[-*+] |\d{1,3}\. )/;

/** Only the words count, since a pasted line may be wrapped, quoted or marked up anew. */
const wordsIn = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

export function says(instructions: string, { text, mentions }: Pick<Offer, "text" | "mentions">): boolean {
  const inForce = withoutComments(instructions);
  if (wordsIn(inForce).includes(wordsIn(text))) return true;
  const hasEach = (words: string): boolean =>
    mentions?.every((choices) => choices.split("|").some((choice) => words.includes(wordsIn(choice)))) ?? false;
  return inForce.split(NEXT_INSTRUCTION).map(wordsIn).some(hasEach);
}
