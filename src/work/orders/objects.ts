import { digest } from "../../util/digest.js";
import { words } from "../../util/words.js";

/** What an order applies to. An object and a deed's targets are compared by digests of their words. */

const OBJECT_END =
  /[,(]| (?:and|or|then|but|so|if|when|whenever|unless|until|without|before|after|because|since|that|to|as) /;
/** Words that name nothing in particular. An object of these alone is anything. */
const GENERAL = words(`a again all an any anymore anything are away back both branch broken change changes code commit
  commits current did do done edit edits ever everything existing failing file files flaky for from git hard have head here i
  in is it its just last latest local made main master me modifications my now of on one only origin our out over own please
  previous recent repo repository rest so spec specs stash state stuff test tests that the them there these thing things this
  those to tree uncommitted unstaged untracked up user users we what whatever with work working yet you your yourself`);
const FILE = /[\w./-]{0,200}\w\.[a-z]{1,5}\b|\b\w[\w.-]{0,60}\/(?=\s|$)/g;
const SUITE = /\b(?:e2e|integration|unit|browser|smoke)\b/g;
/** `cart.ts` is known by "cart", which not every file has. */
const EXTENSION = /(?<=\w)\.[a-z]{1,5}\b/g;

export function wordKeys(text: string): string[] {
  const all = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return [...new Set(all.map((word) => digest(word.replace(/s$/, ""))))];
}

function tellingWords(text: string): string[] {
  const all = text.replace(EXTENSION, "").match(/[a-z\d]+/g) ?? [];
  return wordKeys(all.filter((word) => !GENERAL.has(word) && !word.endsWith("ly")).join(" "));
}

const objectAtStart = (after: string): string => `${after} `.split(OBJECT_END, 1)[0] ?? "";

/** Every word of the object that names something. */
export const wholeObjectIn = (after: string): string[] => tellingWords(objectAtStart(after));

/** Only the files and suites that the object names. "Undo my experiments" cannot be held against a path. */
export function pathsInObject(after: string): string[] {
  const object = objectAtStart(after);
  const names = (object.match(FILE) ?? []).map((path) => path.replace(/\/$/, "").split("/").at(-1));
  return tellingWords([...names, ...(object.match(SUITE) ?? [])].join(" "));
}
