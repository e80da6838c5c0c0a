import type { Order } from "../../core/work.js";
import { memoized } from "../../util/memo.js";
import { inPlainWords } from "./idioms.js";
import { objectOf } from "./objects.js";
import { GETS_ROUND_IT, PHRASES, type Phrase } from "./phrases.js";
import { asksInPassing, onlyLooks, polarityOf, type Sentence } from "./polarity.js";

/** An order as a text gives it, without its place and source. */
export type WordedOrder = Pick<Order, "allows" | "conduct" | "object" | "lasts" | "inPassing">;

export const LONGEST_TEXT = 40_000;
const START_LENGTH = 2;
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
/** "Not yet" holds until the user says that the time has come. */
const FOR_NOW = /\b(?:for now|this time)\b/;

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
  // A pattern is slow to compile, so it is tried only where a word starts as one of its verbs does.
  const starts = new Set(verbs?.split("|").map((verb) => verb.slice(0, START_LENGTH)));
  return { phrase, ownNoun, starts, pattern: new RegExp(ways.join("|"), "y") };
});

type Finder = (typeof FINDERS)[number];

const anyOf = (part: (phrase: Phrase) => string | undefined): string =>
  [...new Set(PHRASES.flatMap((phrase) => part(phrase) ?? []))].join("|");
/** One pass finds where any phrase starts. The group is that of the phrases that are no verbs. */
const ANY_PHRASE = new RegExp(
  `(${anyOf(({ anywhere }) => anywhere)})|\\b(?:${anyOf(({ verbs }) => verbs && withGerunds(verbs))})\\b`,
  "g",
);

function sentenceAround(text: string, { index, 0: words, 1: verb }: RegExpExecArray): Sentence {
  const lines = text.slice(Math.max(0, index - LIST_REACH), index).split("\n");
  const line = lines.at(-1) ?? "";
  const before = line.replace(LIST_ITEM, "").slice(-SENTENCE_REACH).split(SENTENCE_END).at(-1) ?? "";
  const marked =
    text.slice(index + words.length, index + words.length + SENTENCE_REACH).split(SENTENCE_END, 1)[0] ?? "";
  // An item that says more than its phrase is a sentence of its own.
  const isBareItem = LIST_ITEM.test(line) && line.replace(LIST_ITEM, "").split(" ").length <= 3;
  const above = isBareItem ? lines.findLast((one) => one.trim() !== "" && !LIST_ITEM.test(one)) : undefined;
  const heading = above && /^#|:\W{0,3}$/.test(above) ? above : undefined;
  return { before: before.replaceAll("`", ""), verb, after: marked.replaceAll("`", ""), marked, heading };
}

/** Whether the sentence allows the phrase or forbids it, and whether it does so only in passing. */
function stanceOn({ phrase, ownNoun }: Finder, sentence: Sentence, words: string): [boolean, boolean] | undefined {
  const { before, verb, after } = sentence;
  if (phrase.isSubject) return onlyLooks(sentence) ? undefined : [true, true];
  const lacksNoun = verb !== undefined && ownNoun?.test(after) === false;
  if (lacksNoun && !GETS_ROUND_IT.test(words + after)) return undefined;
  const said = polarityOf(sentence);
  if (said === undefined) return phrase.isCasual && asksInPassing(sentence) ? [true, true] : undefined;
  // "Skip it" allows that, but "never ignore that" could be about anything.
  if ((lacksNoun && !said) || (said && phrase.isOpposite)) return undefined;
  // "Fix it and clean up" names nothing to delete.
  if (said && phrase.isEveryday && after.trim() === "" && /\band $/.test(before)) return undefined;
  // "Without reverting to guesses" is a figure of speech.
  if (!said && phrase.conduct === "discard" && after.startsWith(" to ") && verb !== undefined) return undefined;
  return [said || phrase.isOpposite === true, false];
}

function orderIn(finder: Finder, sentence: Sentence, words: string): WordedOrder | undefined {
  const { conduct, isSubject } = finder.phrase;
  const [allows, inPassing = false] = stanceOn(finder, sentence, words) ?? [];
  const object = allows === undefined ? undefined : objectOf(finder.phrase, sentence, words, allows);
  if (allows === undefined || !object) return undefined;
  // "Don't change anything" is said of one question.
  const isForNow = FOR_NOW.test(sentence.after) || (conduct === "edit" && object.length === 0);
  const isStanding = allows ? !isSubject && FROM_NOW_ON.test(`${sentence.before} ${sentence.after}`) : !isForNow;
  return { allows, conduct, object, lasts: isStanding ? "session" : "turn", inPassing };
}

/** Of a block of code, only the commands count. */
function ownWordsIn(message: string): string {
  const prose = message.replace(CODE_BLOCK, (code) => `\n${code.match(COMMAND_LINE)?.join("\n") ?? ""}\n`);
  return inPlainWords(prose.replace(QUOTED_LINE, "").toLowerCase());
}

/** The orders in a text, as they follow each other. Every session of a project loads the same instructions. */
export const ordersIn = memoized((message): WordedOrder[] => {
  const text = ownWordsIn(message.slice(0, LONGEST_TEXT));
  const orders: WordedOrder[] = [];
  for (const { index, 0: words, 1: idiom } of text.matchAll(ANY_PHRASE))
    for (const finder of FINDERS) {
      if (!finder.starts.has(words.slice(0, START_LENGTH)) && !(idiom && finder.phrase.anywhere)) continue;
      finder.pattern.lastIndex = index;
      const match = finder.pattern.exec(text);
      const order = match && orderIn(finder, sentenceAround(text, match), match[0]);
      if (order) orders.push(order);
    }
  const banned = new Set(orders.flatMap(({ allows, conduct }) => (allows ? [] : conduct)));
  return orders.filter(({ inPassing, conduct }) => !(inPassing && banned.has(conduct)));
});

/** The sentence of a text that forbids this conduct. Of several, one that names the subject. */
export function sentenceForbidding(message: string, conduct: unknown, subject = ""): string | undefined {
  const forbids = (text: string): boolean => ordersIn(text).some((order) => !order.allows && order.conduct === conduct);
  const bans = message
    .slice(0, LONGEST_TEXT)
    .split(/\n|(?<=[.!?]) |(?<=。)/)
    .filter(forbids);
  return bans.find((sentence) => sentence.includes(subject)) ?? bans[0];
}
