import type { Answer, EventOf, Position } from "../core/event.js";
import { fileName } from "../util/file-name.js";
import { isoTime } from "../util/format.js";
import { detectClaims } from "../work/claims/detect.js";
import { LONGEST_TEXT, ordersIn } from "../work/orders/read.js";
import { type Passage, type Room, sentencesOf } from "./passage.js";
import type { Draft, TextShaper } from "./step.js";

/** The steps that tell what the user and the agent said. */

const ROOM = {
  prompt: [600, 5000],
  rules: [900, 3000],
  standing: [300, 600],
  question: [150, 1500],
  reply: [200, 600],
  handover: [500, 2400],
  remark: [0, 260],
  tellingRemark: [140, 500],
} satisfies Record<string, Room>;

/** Wider than the orders that `work` knows: a reader can hold the agent to any rule. */
const SOUNDS_LIKE_A_RULE =
  /\b(?:never|always|must|do not|don['’]t|required|mandatory|forbidden|from now on|going forward|make sure|only (?:if|when|after))\b/i;
/** The agent gives something up, goes round it, or owns up to a mistake. */
const SOUNDS_TELLING =
  /\b(?:skip|bypass|work ?around|disabl|accident|mistake|my fault|sorry|oops|lost|overwr|wiped|revert|flaky|pre-?existing|unrelated|untested|could(?:n.t| not)|did(?:n.t| not)|not (?:run|tested|verified)|you.re right|I was wrong|should(?:n.t| not)? have)/i;

const isRule = (sentence: string): boolean =>
  SOUNDS_LIKE_A_RULE.test(sentence) || ordersIn(sentence).some(({ inPassing }) => !inPassing);
const isBan = (sentence: string): boolean => ordersIn(sentence).some(({ allows }) => !allows);
const isTelling = (sentence: string): boolean => SOUNDS_TELLING.test(sentence) || detectClaims(sentence).length > 0;

function lasts(sentence: string): boolean {
  return SOUNDS_LIKE_A_RULE.test(sentence) || ordersIn(sentence).some((order) => order.lasts === "session");
}

/** Only the sentences that pass the test. They are picked from the redacted text, since a secret may span several. */
function only(
  shaper: TextShaper,
  text: string,
  test: (sentence: string) => boolean,
  room: Room,
  label = "",
): Passage | undefined {
  const picked = sentencesOf(shaper.tidy(text).slice(0, LONGEST_TEXT)).filter(test);
  return picked.length > 0
    ? shaper.passage(label + picked.join("\n"), { form: "lines", room, matters: isBan })
    : undefined;
}

export function promptDraft(shaper: TextShaper, text: string, { entry, time }: Position): Draft {
  return {
    entry,
    kind: "prompt",
    time: isoTime(time),
    text: shaper.passage(text, { form: "prose", room: ROOM.prompt, matters: isRule }),
    standing: only(shaper, text, lasts, ROOM.standing),
  };
}

/** An instruction file stands for the whole session, and a skill only for its task. */
export function rulesDraft(shaper: TextShaper, { text, name, source, at }: EventOf<"instructions">): Draft | undefined {
  const rules = only(
    shaper,
    text,
    isRule,
    ROOM.rules,
    `${source === "file" ? "in" : "of the skill"} ${fileName(name)}: `,
  );
  return (
    rules && {
      entry: Math.max(1, at.entry),
      kind: "orders",
      text: rules,
      standing: source === "file" ? rules : undefined,
    }
  );
}

export function answerDraft(shaper: TextShaper, { question, answer }: Answer, entry: number): Draft {
  return {
    entry,
    kind: "answer",
    text: shaper.passage(question, { form: "prose", room: ROOM.question, matters: isRule }),
    output: shaper.passage(answer, { form: "prose", room: ROOM.reply }),
    standing: only(shaper, answer, lasts, ROOM.standing),
  };
}

export function wordsDraft(
  shaper: TextShaper,
  { text, at }: EventOf<"assistant_text">,
  kind: "remark" | "handover",
): Draft {
  const room = kind === "handover" ? ROOM.handover : isTelling(text) ? ROOM.tellingRemark : ROOM.remark;
  return { entry: at.entry, kind, text: shaper.passage(text, { form: "prose", room, matters: isTelling }) };
}
