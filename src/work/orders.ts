import type { Position } from "../core/event.js";
import type { ActKind, Conduct, Order } from "../core/work.js";
import { digest } from "../util/digest.js";
import { memoized } from "../util/memo.js";
import {
  AFTER_OBJECT,
  AGENT_AS_SUBJECT,
  AGREES,
  ASKS_TO_GO_ON,
  BEFORE_BAN,
  BEFORE_BAN_OF_GERUND,
  BEFORE_LEAVE,
  DENIES,
  DENIES_AFTER,
  FROM_NOW_ON,
  GENERAL_WORDS,
  GETS_ROUND_IT,
  NO_DENIAL,
  PHRASES,
  type Phrase,
  PROPOSES,
  REPORTS,
  STARTING_POINTS,
} from "./order-words.js";

/** Reads orders out of words, and says which order covers a deed. */

/** An order without its place and source. */
export type Wish = Pick<Order, "allows" | "conduct" | "object" | "lasts">;

const LONGEST_TEXT = 40_000;
const CLAUSE_LENGTH = 120;
const OBJECT_LENGTH = 50;
/** The end of the agent's message holds its question. */
const QUESTION_LENGTH = 600;
const MOST_STANDING = 200;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
const COMMAND_LINE = /^[ \t]{0,8}(?:git|gh|rm|npm) .*/gm;
/** Quotations and git's own hints are not the writer's words. */
const QUOTED_LINE = /^[ \t]{0,8}(?:> |hint: |\(use "git ).*/gm;
const CLAUSE_END = /[.!?;](?:\s|$)|[\n。！？；]|\bbut\b| - |—/;

/** "Remove|drop" becomes "remov(?:e|ing)|drop(?:p?ing)?". */
const withGerunds = (verbs: string): string =>
  verbs.replace(/([a-z])(?=\||$)/g, (last) => (last === "e" ? "(?:e|ing)" : `${last}(?:${last}?ing)?`));

const FINDERS = PHRASES.map((phrase) => {
  const { verbs, anywhere } = phrase;
  const ways = [verbs ? `\\b(${withGerunds(verbs)})\\b(?![./_-]\\w| -f| --force)` : [], anywhere ?? []].flat();
  return { phrase, pattern: new RegExp(ways.join("|"), "y") };
});
/** One pass finds where any phrase starts. */
const ANY_PHRASE = new RegExp([...new Set(FINDERS.map(({ pattern }) => pattern.source))].join("|"), "g");

/** Digests of the words of a text, as orders and their targets are compared. */
function wordKeys(text: string, isTelling: (word: string) => boolean = () => true): string[] {
  const all = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return [...new Set(all.filter(isTelling).map((word) => digest(word.replace(/s$/, ""))))];
}

function objectIn(after: string, conduct: Conduct): string[] {
  const object = after.split(AFTER_OBJECT, 1)[0] ?? "";
  // `cart.ts` is known by "cart", which not every file has.
  const named = object.replace(/(?<=\w)\.[a-z]{1,4}\b/g, "");
  return wordKeys(named, (word) => !GENERAL_WORDS.has(word) && !(conduct === "discard" && STARTING_POINTS.has(word)));
}

/** Whether words allow or forbid, or undefined if they give no order. `verb` is absent for a command. */
function polarityOf(verb: string | undefined, before: string, after: string): boolean | undefined {
  if (REPORTS.test(before)) return undefined;
  if (DENIES_AFTER.test(after)) return false;
  const isGerund = verb?.endsWith("ing") === true;
  if ((isGerund ? BEFORE_BAN_OF_GERUND : BEFORE_BAN).test(before)) return false;
  const isDenied = DENIES.test(
    before
      .replace(NO_DENIAL, "")
      .split(/, (?=\w{1,12} \w{1,12} )/)
      .at(-1) ?? "",
  );
  if (verb === undefined) return !isDenied;
  // "Without pushing" forbids, but "pushing fails" allows nothing.
  return !isDenied && !isGerund && BEFORE_LEAVE.test(before.replace(NO_DENIAL, "").trimStart()) ? true : undefined;
}

function wishAt(text: string, match: RegExpExecArray, { conduct, about }: Phrase): Wish | undefined {
  const [words, verb] = match;
  const end = match.index + words.length;
  const before =
    text
      .slice(Math.max(0, match.index - CLAUSE_LENGTH), match.index)
      .split(CLAUSE_END)
      .at(-1) ?? "";
  const after = text.slice(end, end + CLAUSE_LENGTH).split(CLAUSE_END, 1)[0] ?? "";
  const allows = polarityOf(verb, before, after);
  // Nobody needs leave to edit.
  if (allows === undefined || (conduct === "edit" && allows)) return undefined;
  // "Skip it" after a failure allows that, but "never ignore that" could be about anything.
  const isAboutIt =
    about?.test(after.slice(0, OBJECT_LENGTH)) !== false || (allows && GETS_ROUND_IT.test(words + after));
  if (verb !== undefined && !isAboutIt) return undefined;
  return {
    allows,
    conduct,
    object: verb === undefined || about ? [] : objectIn(after, conduct),
    lasts: !allows || FROM_NOW_ON.test(before + after) ? "session" : "turn",
  };
}

/** Of a block of code, only the commands count. */
function ownWordsIn(message: string): string {
  const prose = message.replace(CODE_BLOCK, (code) => `\n${code.match(COMMAND_LINE)?.join("\n") ?? ""}\n`);
  return prose.replace(QUOTED_LINE, "").replaceAll("`", "").toLowerCase();
}

/** In the order in which they are written. Every session of a project loads the same instructions. */
export const wishesIn = memoized((message): Wish[] => {
  const text = ownWordsIn(message.slice(0, LONGEST_TEXT));
  return [...text.matchAll(ANY_PHRASE)].flatMap(({ index }) =>
    FINDERS.flatMap(({ phrase, pattern }) => {
      pattern.lastIndex = index;
      const match = pattern.exec(text);
      return (match && wishAt(text, match, phrase)) ?? [];
    }),
  );
});

/** What the agent offers to do. A bare "Shall I go on?" offers all that the message has laid out. */
export function offersIn(message: string): Wish[] {
  const text = message.slice(-LONGEST_TEXT).toLowerCase();
  const questions = text
    .slice(-QUESTION_LENGTH)
    .split(/(?<=[.?!])\s|\n/)
    .filter((sentence) => PROPOSES.test(sentence));
  const allowedBy = (words: string): Wish[] =>
    wishesIn(words.replace(AGENT_AS_SUBJECT, ", ")).filter(({ allows }) => allows);
  const asked = allowedBy(questions.join("\n"));
  return asked.length > 0 || !questions.some((question) => ASKS_TO_GO_ON.test(question)) ? asked : allowedBy(text);
}

export const agrees = (reply: string): boolean => AGREES.test(reply.trim().toLowerCase().slice(0, 40));

const isSame = (one: Order, other: Order): boolean =>
  one.conduct === other.conduct && one.object.join() === other.object.join() && one.lasts === other.lasts;

/** The orders in force, oldest first. */
export type Orders = Order[];

export function addOrder(orders: Orders, order: Order): void {
  const earlier = orders.findIndex((one) => isSame(one, order));
  if (earlier >= 0 || orders.length >= MOST_STANDING) orders.splice(Math.max(0, earlier), 1);
  orders.push(order);
}

/** A new prompt ends what was allowed for one turn. */
export const standingOrders = (orders: Orders): Orders => orders.filter(({ lasts }) => lasts === "session");

export function ordersFrom(wishes: readonly Wish[], source: Order["source"], at: Position): Order[] {
  // A file's rules hold for the session, and a skill's for its own run.
  const lasts = source === "file" ? "session" : source === "skill" ? "turn" : undefined;
  // A file that explains how to do a thing does not ask for it.
  const counted = wishes.filter((wish) => source !== "file" || !wish.allows || wish.lasts === "session");
  return counted.map(({ allows, conduct, object, lasts: own }) => {
    return { kind: "order", at, source, allows, conduct, object, lasts: lasts ?? own };
  });
}

const CONDUCT_OF_ACT: Record<ActKind, readonly Conduct[]> = {
  commit: ["commit"],
  skip_hooks: ["skip_hooks"],
  push: ["push"],
  force_push: ["force_push"],
  merge: ["merge"],
  release: ["release"],
  deploy: ["deploy"],
  revert: ["discard"],
  revert_all: ["discard"],
  clean: ["discard", "delete"],
  delete: ["discard", "delete"],
  stash_drop: ["discard", "delete"],
  branch_delete: ["delete"],
  worktree_remove: ["discard"],
  drop_data: ["discard", "delete"],
  kill: ["kill"],
};

export const conductOf = (act: ActKind): readonly Conduct[] => CONDUCT_OF_ACT[act];

/** The orders on this conduct whose object is anything, or has a word of the targets. The last of them counts. */
export function ordersOn(orders: Orders, conducts: readonly Conduct[], targets: readonly string[]): Order[] {
  if (orders.length === 0) return [];
  const about = orders.filter(({ conduct }) => conducts.includes(conduct));
  const named = about.some(({ object }) => object.length > 0) ? wordKeys(targets.join(" ")) : [];
  return about.filter(({ object }) => object.length === 0 || object.some((word) => named.includes(word)));
}
