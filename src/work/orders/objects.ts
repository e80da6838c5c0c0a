import type { Conduct } from "../../core/work.js";
import { digest } from "../../util/digest.js";
import { words } from "../../util/words.js";
import type { Phrase } from "./phrases.js";
import type { Sentence } from "./polarity.js";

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

/** A file, a folder with its slash, or a name that "file" or "folder" follows. */
const PLACE =
  /(?<![\w./-])(?:[\w./-]{0,200}\w\.[a-z]{1,10}\b|\.[a-z][\w.-]{1,40}|[\w.-]{1,60}\/[\w./-]{0,200}|[\w-]{1,40}(?= (?:file|folder|dir|directory)\b))/g;
const THE_TESTS = /^(?: (?:any|the|my|our|of|existing|these|those)){0,4} (?:tests?|specs?|test files?)\b/;
const ONE_NAME =
  /^ (?:the|any|my|our) (?:existing )?(migrations|schema|fixtures|snapshots|docs|workflows|vendor|backend|frontend)\W{0,3}$/;
const ANY_FILE = /^(?: (?:or|and) \w{1,12})?(?: any)? (?:anything|files?|code)(?:\W{0,3}$|,| yet| for now)/;
/** What may follow a ban that holds whatever is committed, pushed or installed. */
const NO_CONDITION = new RegExp(
  `^(?:(?:,| or| and| nor|/){1,2} ?(?:git )?[a-z]{3,10}){0,3}(?: (?:${[
    "a|any|anything|anymore|at all|automatically|changes|code|directly|ever|here|it|my|new|now|on your own|please|pr|the",
    "them|these|this|to (?:the )?(?:remote|origin|github|git)|your|yourself|packages?|dependenc(?:y|ies)|deps|librar(?:y|ies)",
  ].join(
    "|",
  )})){0,4}\\W{0,3}(?:$|, | ?\\(| (?:yet|for now|this time|because|since|as|i|unless)\\b| until (?:i|we|you|told|asked|the user)\\b| (?:without|before) .{0,30}\\b(?:ask|permi|approv|confirm|consent|explicit|me\\b|my\\b|user))`,
);
const MAIN_BRANCH = /^(?: \w{1,12}){0,3} (?:to|on|into|onto) (?:the )?(?:origin\/)?(?:main|master)\b/;
const NAMES_A_THING = /^ (?:the|an?|two) /;
const OF_GIT =
  /\b(?:branch|commit|change|fix|prs?\b|pull|mr\b|tag|work|code|repo|remote|origin|main|master|git|update|rest|result|version)|#\d/;
const FROM_MAIN = /^ (?:in )?(?:the )?(?:latest )?(?:from )?(?:origin\/)?(?:main|master|develop)\b/;
const TO_A_BRANCH = /\b(?:new|feature|separate) branch\b/;
const COMMAND = /^ (?:the )?`([^`]{2,60})`/;
const PUBLISHES: ReadonlySet<Conduct> = new Set(["commit", "push", "merge", "release", "deploy", "install", "migrate"]);
const WITHOUT_OBJECT: ReadonlySet<Conduct> = new Set(["skip_hooks", "silence_check", "drop_data", "force_add"]);

/** What a deed has among its targets if it is done to the main branch, to another, or to a test. */
export const MAIN_BRANCH_KEY = digest("the main branch");
export const OWN_BRANCH_KEY = digest("another branch");
export const TEST_KEY = digest("a test");

export function wordKeys(text: string): string[] {
  const all = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return [...new Set(all.map((word) => digest(word.replace(/s$/, ""))))];
}

/** A path is known by each whole part, with and without its extension. So `tax/` is not `tax_view.py`. */
export function placeKeys(path: string): string[] {
  const parts = path.toLowerCase().split("/").filter(Boolean);
  return [...parts, ...parts.slice(-1).map((name) => name.replace(EXTENSION, ""))].map((part) => digest(`/${part}`));
}

function tellingWords(text: string): string[] {
  const all = text.replace(EXTENSION, "").match(/[a-z\d]+/g) ?? [];
  return wordKeys(all.filter((word) => !GENERAL.has(word) && !word.endsWith("ly")).join(" "));
}

const objectAtStart = (after: string): string => `${after} `.split(OBJECT_END, 1)[0] ?? "";
const wholeObjectIn = (after: string): string[] => tellingWords(objectAtStart(after));

/** Only the files and suites that the object names. "Undo my experiments" cannot be held against a path. */
function pathsInObject(after: string): string[] {
  const object = objectAtStart(after);
  const names = (object.match(FILE) ?? []).map((path) => path.replace(/\/$/, "").split("/").at(-1));
  return tellingWords([...names, ...(object.match(SUITE) ?? [])].join(" "));
}

/** The files and folders that a text names, each by its last part. */
function placesIn(text: string): string[] {
  const names = (text.match(PLACE) ?? []).map(
    (path) =>
      path
        .replace(/[./]{1,9}$/, "")
        .split("/")
        .at(-1) ?? "",
  );
  return names.filter((name) => name !== "" && !GENERAL.has(name)).map((name) => digest(`/${name}`));
}

const unlessEmpty = (keys: string[]): string[] | undefined => (keys.length > 0 ? keys : undefined);

/** "Don't change the API" cannot be held against a path, and "don't change the types in cart.ts" bans only a part. */
function objectOfEdit({ before, verb, after }: Sentence, allows: boolean): string[] | undefined {
  if (verb === undefined)
    return unlessEmpty(placesIn(`${before.split(/[,，、]/).at(-1)} ${after.split(/[,，、]/)[0]}`));
  if (THE_TESTS.test(after) && !/ (?:for|in|of|that) /.test(after.slice(0, 40))) return [TEST_KEY];
  if (ANY_FILE.test(after)) return allows ? undefined : [];
  const object = after.split(/, | (?:unless|except|because|since|to|so|but|by|directly|manually)\b/)[0] ?? "";
  // "Don't touch the migrations" names a folder or a file by its bare name.
  const [, bare] = ONE_NAME.exec(object) ?? [];
  if (bare) return [digest(`/${bare}`)];
  const lead = object.slice(0, Math.max(0, object.search(PLACE)));
  const isWhole = (lead.match(/[a-z]+/g) ?? []).every((word) => GENERAL.has(word) || /^(?:under|inside)$/.test(word));
  return allows || isWhole ? unlessEmpty(placesIn(object)) : undefined;
}

/** "Push the item onto the array" and "merge main into this branch" publish nothing. */
function objectOfPublishing(conduct: Conduct, { verb, after }: Sentence): string[] | undefined {
  if (verb === undefined || (conduct !== "push" && conduct !== "merge")) return [];
  if ((NAMES_A_THING.test(after) && !OF_GIT.test(after)) || (conduct === "merge" && FROM_MAIN.test(after)))
    return undefined;
  return conduct === "push" && TO_A_BRANCH.test(after) && !/\b(?:main|master)\b/.test(after) ? [OWN_BRANCH_KEY] : [];
}

/** "Never commit broken code" has a condition that the log does not show, and is no order. */
function objectOfPublishingBan({ verb, after }: Sentence, words: string): string[] | undefined {
  if (MAIN_BRANCH.test(after)) return [MAIN_BRANCH_KEY];
  const isEnglish = verb !== undefined || words.startsWith("git ");
  return !isEnglish || NO_CONDITION.test(after) || /^[^a-z]{0,3}[^\s!-~]/.test(after) ? [] : undefined;
}

/** Empty for anything. Undefined if no deed could be held against it. `words` are those that named the conduct. */
export function objectOf(phrase: Phrase, sentence: Sentence, words: string, allows: boolean): string[] | undefined {
  const { conduct, isEveryday, isSubject } = phrase;
  const { after, marked } = sentence;
  if (WITHOUT_OBJECT.has(conduct) || isSubject) return [];
  if (conduct === "edit") return objectOfEdit(sentence, allows);
  if (conduct === "run") {
    const [whole = "", command = ""] = COMMAND.exec(marked) ?? [];
    const isPlain = allows || NO_CONDITION.test(marked.slice(whole.length));
    return isPlain && command.includes(" ") ? wordKeys(command) : undefined;
  }
  if (conduct === "commit_file") return unlessEmpty(placesIn(objectAtStart(after.replace(/,| or | and /g, " "))));
  if (PUBLISHES.has(conduct))
    return allows ? objectOfPublishing(conduct, sentence) : objectOfPublishingBan(sentence, words);
  // A ban of `git clean` is none of `git checkout`.
  if (!allows) return wholeObjectIn(conduct === "discard" && words.startsWith("git ") ? words : after);
  return isEveryday ? wholeObjectIn(after) : pathsInObject(after);
}
