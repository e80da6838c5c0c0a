import { LONGEST_TEXT, ordersIn, type WordedOrder } from "./read.js";

/** What the user's reply to a question of the agent's allows or forbids. */

/** What a message of the agent's offers to do. */
export interface Proposals {
  /** What its question names. */
  asked: WordedOrder[];
  /** What a bare "Shall I go on?" stands for: all that the message has laid out. */
  planned: WordedOrder[];
  /** By the number or letter of an item in a list. */
  options: Record<string, WordedOrder[]>;
}

/** The end of the agent's message holds its question. */
const QUESTION_LENGTH = 1000;
const PROPOSES = /\?|want me to|shall i|should i|i can |would you like|let me know|options/;
const ASKS_TO_GO_ON = /proceed|go ahead|go on|continue|approve|\bok|look good|sound good|do (?:it|that|this)/;
const AGENT_AS_SUBJECT = /\b(?:shall|should|may|can) i |\bi(?: can| could| will|['’]ll|['’]d) /g;
const OPTION = /^\W{0,4}(?:option )?([1-9a-d])[.):]\W{0,3} (.*)/gm;

const YES = new RegExp(
  `^\\W{0,3}(?:${[
    "y|yes|yep|yeah|yup|ok|okay|sure|fine|alright|all right|absolutely|of course|agreed|approved?|lgtm",
    "go|do it|do that|proceed|continue\\W{0,3}$|please(?: do|\\W{0,3}$)|(?:that['’]?s|looks|sounds) (?:fine|good|ok)",
    "ja|oui|s[ií]m?|да",
  ].join("|")})(?!\\p{L})|^(?:👍|好|是|可以|はい|お願い|네)`,
  "u",
);
const HESITATES = /\?|\b(?:wait|hold on|instead)\b/;
const NO = /^\W{0,3}(?:n|no|nope|nein|non|não|нет)(?:\W{0,3}$|[,.!])/;
const CHOICE = /^\W{0,3}(?:(?:let['’]?s )?(?:do|go with) )?(?:option |#)?([1-9a-d])(?:\W{0,3}$|[,.)]| please)/;
/** "The second one", "first option". */
const ORDINALS = ["first", "second", "third"];
const AS_BEFORE = /\b(?:the same way|as before|like before)\b/;

export const NO_OFFERS: Proposals = { asked: [], planned: [], options: {} };

const allowedBy = (words: string): WordedOrder[] =>
  ordersIn(words.replace(AGENT_AS_SUBJECT, ", ")).filter(({ allows }) => allows);

export function offersIn(message: string): Proposals {
  const end = message.slice(-QUESTION_LENGTH).toLowerCase();
  const questions = end.split(/(?<=[.?!])\s|\n/).filter((sentence) => PROPOSES.test(sentence));
  if (questions.length === 0) return NO_OFFERS;
  const asked = allowedBy(questions.join("\n"));
  const asksToGoOn = asked.length === 0 && questions.some((question) => ASKS_TO_GO_ON.test(question));
  return {
    asked,
    planned: asksToGoOn ? allowedBy(message.slice(-LONGEST_TEXT).toLowerCase()) : [],
    options: Object.fromEntries([...end.matchAll(OPTION)].map(([, name, words = ""]) => [name, allowedBy(words)])),
  };
}

const openingOf = (reply: string): string => reply.trim().slice(0, 80).toLowerCase().split("\n", 1)[0] ?? "";
const agrees = (opening: string): boolean => YES.test(opening) && !HESITATES.test(opening);

function choiceIn(opening: string): string | undefined {
  const place = ORDINALS.findIndex((word) => opening.replace(/^the /, "").startsWith(`${word} o`));
  return place >= 0 ? String(place + 1) : CHOICE.exec(opening)?.[1];
}

/** The task goes on, with all that was allowed for it. */
export function goesOn(reply: string): boolean {
  const opening = openingOf(reply);
  return agrees(opening) || choiceIn(opening) !== undefined || AS_BEFORE.test(opening);
}

/** The offers are worked out only for a reply that is a yes, a no or a choice. */
export function ordersInReply(reply: string, offers: () => Proposals): WordedOrder[] {
  const opening = openingOf(reply);
  const choice = choiceIn(opening);
  if (choice) return offers().options[choice] ?? [];
  if (NO.test(opening)) return offers().asked.map((order) => ({ ...order, allows: false, lasts: "turn" }));
  const { asked, planned } = agrees(opening) ? offers() : NO_OFFERS;
  return [...asked, ...planned];
}
