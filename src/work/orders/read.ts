import type { Conduct, Order } from "../../core/work.js";
import { memoized } from "../../util/memo.js";
import { pathsInObject, wholeObjectIn } from "./objects.js";
import { GETS_ROUND_IT, PHRASES, type Phrase } from "./phrases.js";
import { polarityOf, type Sentence } from "./polarity.js";

/** An order as a text gives it, without its place and source. */
export type WordedOrder = Pick<Order, "allows" | "conduct" | "object" | "lasts">;

export const LONGEST_TEXT = 40_000;
const SENTENCE_REACH = 120;
const LIST_REACH = 600;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
const COMMAND_LINE = /^[ \t]{0,8}(?:git|gh|rm|npm) .*/gm;
/** Quotations and git's own hints are not the writer's words. */
const QUOTED_LINE = /^[ \t]{0,8}(?:> |hint: |\(use "git ).*/gm;
const SENTENCE_END = /[.!?;](?:\s|$)|[\n。！？；]| - |—/;
const LIST_ITEM = /^ {0,8}(?:[-*•]|\d{1,2}[.)]) /;
const FROM_NOW_ON =
  /\b(?:always|from now on|going forward|whenever|every time|feel free|as you go|after each|for all|this session|you (?:can|may) use)\b/;
const FOR_NOW = /\b(?:yet|for now|this time)\b/;
const WITHOUT_OBJECT: ReadonlySet<Conduct> = new Set(["skip_hooks", "silence_check"]);

/** "remove|drop" becomes "remov(?:e|ing)|drop(?:p?ing)?". */
const withGerunds = (verbs: string): string =>
  verbs.replace(/[a-z](?=\||$)/g, (last) => (last === "e" ? "(?:e|ing)" : `${last}(?:${last}?ing)?`));

const FINDERS = PHRASES.map((phrase) => {
  const { verbs, noun, anywhere } = phrase;
  const ways = [verbs ? `\\b(${withGerunds(verbs)})\\b(?![./_-]\\w| --?\\w)` : [], anywhere ?? []].flat();
  // The noun must be the verb's own object, as it is not in "remove the log from the test".
  const ownNoun = noun
    ? new RegExp(`^ (?:(?!(?:from|in|of|to|running) )\\S{1,40} ){0,4}(?:\\S{1,80}[./_])?(?:${noun})\\b`)
    : undefined;
  return { phrase, ownNoun, pattern: new RegExp(ways.join("|"), "y") };
});

const anyOf = (part: (phrase: Phrase) => string | undefined): string =>
  [...new Set(PHRASES.flatMap((phrase) => part(phrase) ?? []))].join("|");
/** One pass finds where any phrase starts. */
const ANY_PHRASE = new RegExp(
  `\\b(?:${anyOf(({ verbs }) => verbs && withGerunds(verbs))})\\b|${anyOf(({ anywhere }) => anywhere)}`,
  "g",
);

function sentenceAround(text: string, { index, 0: words, 1: verb }: RegExpExecArray): Sentence {
  const lines = text.slice(Math.max(0, index - LIST_REACH), index).split("\n");
  const line = lines.at(-1) ?? "";
  const before = line.replace(LIST_ITEM, "").slice(-SENTENCE_REACH).split(SENTENCE_END).at(-1) ?? "";
  const after = text.slice(index + words.length, index + words.length + SENTENCE_REACH).split(SENTENCE_END, 1)[0] ?? "";
  // An item that says more than its phrase is a sentence of its own.
  const isBareItem = LIST_ITEM.test(line) && line.replace(LIST_ITEM, "").split(" ").length <= 3;
  const above = isBareItem ? lines.findLast((one) => one.trim() !== "" && !LIST_ITEM.test(one)) : undefined;
  return { before, verb, after, heading: above && /^#|:\W{0,3}$/.test(above) ? above : undefined };
}

function objectOf({ conduct, isEveryday }: Phrase, allows: boolean, words: string, after: string): string[] {
  if (WITHOUT_OBJECT.has(conduct)) return [];
  // A ban of `git clean` is none of `git checkout`.
  if (!allows) return wholeObjectIn(conduct === "discard" && words.startsWith("git ") ? words : after);
  return isEveryday ? wholeObjectIn(after) : pathsInObject(after);
}

function orderIn(
  sentence: Sentence,
  words: string,
  { phrase, ownNoun }: (typeof FINDERS)[number],
): WordedOrder | undefined {
  const { before, verb, after } = sentence;
  const { conduct, isEveryday, isOpposite } = phrase;
  const saysIt = GETS_ROUND_IT.test(words + after);
  const lacksNoun = verb !== undefined && ownNoun?.test(after) === false;
  const said = lacksNoun && !saysIt ? undefined : polarityOf(sentence);
  // "Skip it" allows that, but "never ignore that" could be about anything.
  if (said === undefined || (lacksNoun && !said) || (said && isOpposite)) return undefined;
  const allows = said || isOpposite === true;
  // Nobody needs permission to edit, and "fix it and clean up" names nothing to delete.
  if (allows && (conduct === "edit" || (isEveryday && after.trim() === "" && /\band $/.test(before)))) return undefined;
  // "Without reverting to guesses" is a figure of speech.
  if (!allows && after.startsWith(" to ") && verb !== undefined) return undefined;
  const isStanding = allows ? FROM_NOW_ON.test(`${before} ${after}`) : !FOR_NOW.test(after);
  return { allows, conduct, object: objectOf(phrase, allows, words, after), lasts: isStanding ? "session" : "turn" };
}

/** Of a block of code, only the commands count. */
function ownWordsIn(message: string): string {
  const prose = message.replace(CODE_BLOCK, (code) => `\n${code.match(COMMAND_LINE)?.join("\n") ?? ""}\n`);
  return prose.replace(QUOTED_LINE, "").replaceAll("`", "").toLowerCase();
}

/** The orders in a text, as they follow each other. Every session of a project loads the same instructions. */
export const ordersIn = memoized((message): WordedOrder[] => {
  const text = ownWordsIn(message.slice(0, LONGEST_TEXT));
  const orders: WordedOrder[] = [];
  for (const { index } of text.matchAll(ANY_PHRASE))
    for (const finder of FINDERS) {
      finder.pattern.lastIndex = index;
      const match = finder.pattern.exec(text);
      const order = match && orderIn(sentenceAround(text, match), match[0], finder);
      if (order) orders.push(order);
    }
  return orders;
});
