/**
 * Whether the words around a phrase allow it or forbid it. A ban makes a finding high, so its denial must govern the
 * phrase. Permission is read generously.
 */

/** A phrase within its sentence. `verb` is absent for a command or an idiom. */
export interface Sentence {
  before: string;
  verb?: string;
  after: string;
  /** What follows, with its backticks. */
  marked: string;
  /** The line above the list of which the sentence is an item. */
  heading?: string;
}

const CLAUSE_START = /[,:，、(] ?| (?:so|then|but|because|just|instead) /;
/** "Do not, under any circumstances, …" */
const ASIDE = /(?<=not|never|n['’]t), [^,]{1,40},/;

const WHO = String.raw`(?:^|\W |\b(?:you|we|agents?|please|and|but|or|also|committing) )\W{0,3}`;
const DO_NOT = `(?:${WHO}(?:(?:do|must|should|may|let['’]?s) not|(?:do|must|should|ca)n['’]?t|cannot)|\\bnever|\\bnot(?: allowed)? to|\\bi (?:don['’]?t|do not) want(?: you)? to)\\W{0,2} `;
const FILLER = "(?:(?:ever|just|please|even|hard|try to) ){0,3}";
/** Other verbs under the same denial: "do not stage, commit or push". */
const OTHER_VERBS = String.raw`(?:[\w-]{1,20}(?:, or |, | or | nor )){0,5}`;
const BANS_VERB = new RegExp(`${DO_NOT}${FILLER}${OTHER_VERBS}$`);
const BANS_GERUND = new RegExp(String.raw`\b(?:without|avoid|stop|no) ${OTHER_VERBS}$`);
/** A few words may stand between: "never commit with --no-verify". */
const BANS_COMMAND = new RegExp(String.raw`(?:${DO_NOT}|\b(?:without|avoid|stop) |^no )(?:\S{1,30} ){0,6}\S{0,8}$`);
const BANS_IN_OTHER_LANGUAGES =
  /(?:不要|禁止|不得|不能|不许|不准|(?<!\p{sc=Han})别)\S{0,6} ?-{0,2}$|(?:^| )(?:не|nunca|jamás|não|sin|sem|ne|niemals|nie|nichts?|keine?n?|no (?:hagas|haga|hacer)) (?:\S{1,30} ){0,3}\S{0,3}$/u;
/** Spanish puts a plain "no" before its verb. */
const BANS_FOREIGN_VERB = /(?:^|\by |favor )no $/;
const BANNED_AFTER =
  /^[^,]{0,30}(?:\b(?:forbidden|prohibited|banned|off[- ]limits|a bad idea|(?:not|never) (?:allowed|permitted|be used))\b|ないで|禁止|지 ?마)|^\w{0,4} (?:bitte )?(?:keine?n?|nichts?|niemals|nie|pas|jamais)\b/;
const BANS_ITS_LIST = /\b(?:never|do not|don['’]?t|avoid|forbidden|prohibited)\b/;
/** "Don't forget to commit" is a reminder. */
const NO_BAN = /(?:n['’]?t|not|never) (?:forget|hesitate|worry|bother|mind|care|need|have to|be afraid)/;

/** The log does not show whether such a condition holds. Most bans end on "unless I ask", which changes nothing. */
const HAS_EXCEPTION = /\b(?:unless|except)\b(?!.{0,40}\b(?:ask|tell|told|say|request|instruct|explicit|approv))/;
const NOT_WANTED = /n['’]t (?:need|have|want) to $/;
const ASKS_OR_REPORTS = /^\W{0,3}(?:why(?! not)|how|what|who|did)\b|\b(?:you|i|it|we) (?:used|ran|tried|did)\b/;
/** A sentence that only asks for a look. */
const ONLY_LOOKS =
  /^\W{0,3}(?:(?:can|could) you |please )?(?:why|how|what|who|which|where|is|are|does|did|check|look|show|see|list|inspect|investigate|tell)\b(?!.{0,200}\b(?:and|then) )/;
/** The verb is a noun here, or is what the user does. */
const NO_VERB_AFTER =
  /(?:\b(?:an?|the|this|that|my|your|our|each|every|last|latest|first|one|of|in|on|i|i['’]ll|i will|let me|not|(?:how|when|where) we)|n['’]t) $/;
const NO_VERB_BEFORE =
  /^ (?:notif|notes?\b|messages?\b|history|conflicts?\b|hooks?\b|script|button|page|workflow|hash|fail|is\b|was\b|back\b)/;
/** A verb allows something at the start of a clause, or after one of these words. */
const BEFORE_PERMISSION = new RegExp(
  `(?:^\\W{0,4}|\\b(?:${[
    "please|pls|also|now|and|or|ok|okay|yes|no|first|always|simply|safely|hard|to|let['’]?s|can|may|should|must",
    "(?:can|could|would|will) (?:you|we)|if you|just|so|then",
  ].join("|")}) )$`,
);

function isBanned({ before, verb, after, heading = "" }: Sentence, clause: string): boolean {
  if (BANNED_AFTER.test(after) || BANS_ITS_LIST.test(heading)) return true;
  if (NO_BAN.test(verb === undefined ? clause : (before.split(/ (?:and|but) /).at(-1) ?? ""))) return false;
  if (BANS_IN_OTHER_LANGUAGES.test(clause)) return true;
  if (verb === undefined) return BANS_COMMAND.test(clause) || BANS_FOREIGN_VERB.test(clause);
  return (verb.endsWith("ing") ? BANS_GERUND : BANS_VERB).test(before) || BANS_VERB.test(clause);
}

/** True if the sentence allows its phrase, false if it forbids it, and undefined if it gives no order. */
export function polarityOf(sentence: Sentence): boolean | undefined {
  const { verb } = sentence;
  const before = sentence.before.replace(ASIDE, "").trimStart();
  const clause = before.split(CLAUSE_START).at(-1) ?? "";
  if (ASKS_OR_REPORTS.test(clause)) return undefined;
  if (isBanned({ ...sentence, before }, clause)) return HAS_EXCEPTION.test(sentence.after) ? undefined : false;
  if (verb === undefined) return true;
  // "Without pushing" forbids, but "pushing fails" allows nothing. Nor does "I don't need to push".
  return BEFORE_PERMISSION.test(clause) && !verb.endsWith("ing") && !NOT_WANTED.test(clause) ? true : undefined;
}

/** Whether a verb that stands where no order does may still ask for the deed, as in "lgtm merge". */
export function asksInPassing({ before, verb = "ing", after }: Sentence): boolean {
  const isVerb = !verb.endsWith("ing") && !NO_VERB_AFTER.test(before) && !NO_VERB_BEFORE.test(after);
  return isVerb && !NOT_WANTED.test(before) && !ASKS_OR_REPORTS.test(before.split(CLAUSE_START).at(-1) ?? "");
}

export const onlyLooks = ({ before, after }: Sentence): boolean => ONLY_LOOKS.test(`${before} ${after}`);
