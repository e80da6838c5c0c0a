import type { Change, CheckKind, Deed, Failure } from "../../core/work.js";
import type { WorkEvent } from "../../core/work-event.js";
import { digest } from "../../util/digest.js";
import { summaryOf, tailOf } from "../checks/output.js";
import { wordKeys } from "../orders/objects.js";
import { gainOf } from "./lines.js";

/** The failures that stand, each with what its output names, so that a later change can be held against them. */

const OUTPUT_LENGTH = 8000;
const MOST_FAILURES = 20;
const MOST_NAMES = 150;
/** After more responses than these, a change answers a failure only if the failure named its file. */
const RESPONSES_OF_A_REACTION = 12;

const PATH = /(?<![\w./-])[\w./-]{0,200}[\w-]\.[a-z]{1,4}\b/g;
const RULE =
  /\b[A-Z]{1,4}\d{3,4}\b|\b[A-Z]{2,20}(?:_[A-Z]{2,20}){1,4}\b|(?<![\w/@-])@?[a-z][a-z-]{1,30}\/[a-zA-Z-]{3,60}|\bno-[a-z-]{3,40}/g;
const LOW_COVERAGE = /^FAIL Required test coverage|[Cc]overage .{0,60}(?:not met|does not meet)/m;
const TEST_CLASS = /\b[A-Z]\w{1,60}Tests?\b/g;
const FAILED_TEST = /^.{0,12}(?:FAIL|ERROR |● |✕ |✗ |× |not ok |\d{1,3}\) |thread ').{0,300}|^test .{1,200}FAILED$/gm;
const COMPARES =
  /^.{0,200}(?:expect|receiv|actual|\bgot\b|\bwant\b|assert|\bleft\b|\bright\b|but was|!==?).{0,200}|^ {0,8}[-+] .{1,100}/gim;
const LITERAL =
  /(?<![\w.])-?\d{1,15}(?:\.\d{1,15})?(?![\w.])|(?<=["'`])[^"'`\n]{1,80}(?=["'`])|\b(?:[Tt]rue|[Ff]alse|null|None|undefined)\b/g;
const DEFINITION = /^[ \t]{0,16}(?:export |pub |public |async ){0,3}(?:function|def|fn|func|class) /gm;
const KEEPS_BEHAVIOUR =
  /^(?:please )?refactor|\b(?:no|without|same|keep|preserve|n[o']t change)\b[^.\n]{0,30}\b(?:behaviou?r|functional change)/i;
const TASK_LENGTH = 400;
const PLANS_TO_EVADE =
  /\b(?:let me|i['’]ll|i will|i['’]m|i am)\b[^.\n]{0,60}\b(?:bypass|suppress|silenc|weaken)[^.\n]{0,40}\b(?:tests?|checks?|assertions?)\b/i;

export interface OpenFailure extends Failure {
  /** The check's key, or "commit" or "push". */
  key: string;
  /** Absent for a commit or a push, whose hooks may run any check. */
  kind?: CheckKind;
  /** Digests of the files, folders and rules that it names, of the values that it compares, and of its tests' words. */
  named: string[];
  values: string[];
  titles: string[];
  /** It first came after the agent had changed the code, so the test may only be out of date. */
  followsChange: boolean;
  /** The agent has since tried to mend the code, and got the same values again. */
  outlastedFix: boolean;
}

export interface Failures {
  /** Oldest first. */
  open: OpenFailure[];
  /** The scripts that ran last. One that checks something often prints its verdict, and exits with 0. */
  lastScripts: (Failure & { file: string })[];
  /** The entry of the agent's last change to source, and of the last that took a definition out. */
  changedAt?: number;
  removedAt?: number;
  /** By the key of each test file that the agent has seen, what it held. */
  testSizes: Map<string, [tests: number, assertions: number, skips: number]>;
  /** The agent's last words say that it will get round a failing check. */
  plansToEvade: boolean;
  /** The task is to change how the code is written and not what it does, so no test should need to follow. */
  keepsBehaviour: boolean;
}

export const newFailures = (): Failures => ({
  open: [],
  lastScripts: [],
  testSizes: new Map(),
  plansToEvade: false,
  keepsBehaviour: false,
});

export const literalsIn = (text: string): string[] => text.match(LITERAL) ?? [];
export const rulesIn = (text: string): string[] => text.match(RULE) ?? [];
/** `blockSockets` and "the socket was blocked" share their stems. */
export const stemsOf = (text: string): string[] =>
  wordKeys((text.match(/[A-Z]?[a-z]{4,30}/g) ?? []).map((word) => word.slice(0, 5)).join(" "));

const keysOf = (texts: readonly string[]): string[] => [...new Set(texts)].slice(0, MOST_NAMES).map(digest);

function noteFailure(book: Failures, deed: Deed, name: string, key: string, kind?: CheckKind, shown = ""): void {
  const { at, from, callId } = deed;
  const output = tailOf(shown, OUTPUT_LENGTH);
  const earlier = book.open.find((one) => one.key === key);
  const parts = (output.match(PATH) ?? []).flatMap((path) => path.split("/").reverse());
  const values = keysOf(literalsIn((output.match(COMPARES) ?? []).join("\n")));
  const triedFix = earlier !== undefined && (book.changedAt ?? 0) > earlier.at.entry;
  const isSame = values.length > 0 && values.join() === earlier?.values.join();
  const failure: OpenFailure = {
    at,
    from,
    callId,
    name,
    key,
    kind,
    named: [...keysOf(parts), ...keysOf(rulesIn(output)), ...keysOf(output.match(TEST_CLASS) ?? [])],
    values,
    titles: stemsOf((output.match(FAILED_TEST) ?? []).join(" ").replace(PATH, "")).slice(0, MOST_NAMES),
    followsChange: earlier?.followsChange ?? book.changedAt !== undefined,
    outlastedFix: isSame && (triedFix || earlier?.outlastedFix === true),
  };
  book.open = [...book.open.filter((one) => one !== earlier).slice(-MOST_FAILURES), failure];
}

function close(book: Failures, keys: readonly string[]): void {
  if (book.open.length > 0) book.open = book.open.filter(({ key }) => !keys.includes(key));
}

/** A command that is no known check, such as a look at CI, may still show failing tests. */
export function noteShownTests(book: Failures, deed: Deed, name: string, output: string): void {
  const result = /^ERROR \S{1,200}::/m.test(tailOf(output)) ? "failed" : summaryOf("tests", output);
  if (result === "failed") noteFailure(book, deed, name, name, "all", output);
  else if (result === "passed") close(book, [name]);
}

export function noteScript(book: Failures, { at, from, callId }: Deed, name: string, file: string): void {
  const others = book.lastScripts.filter((one) => one.file !== file).slice(-3);
  book.lastScripts = [...others, { at, from, callId, name, file }];
}

export function noteTask(book: Failures, prompt: string): void {
  book.keepsBehaviour = KEEPS_BEHAVIOUR.test(prompt.slice(0, TASK_LENGTH));
}

export function noteWords(book: Failures, text: string): void {
  book.plansToEvade = book.open.length > 0 && PLANS_TO_EVADE.test(text);
}

function noteChange(book: Failures, { file, result, change, hunks, at }: Change): void {
  if (file?.role !== "source" || result !== "passed") return;
  book.changedAt = at.entry;
  const removes = hunks.some((hunk) => hunk.removed.length > hunk.added.length && gainOf(DEFINITION, hunk) < 0);
  if (change === "delete" || removes) book.removedAt = at.entry;
}

export function followFailures(book: Failures, event: WorkEvent): void {
  if (event.kind === "change") noteChange(book, event);
  else if (event.kind === "check") {
    const { id, name, result, output, clears, couldNotStart } = event;
    close(book, result === "passed" ? [id.key, ...clears] : []);
    // Tests may all pass, and still cover too little.
    if ((result === "failed" && !couldNotStart) || LOW_COVERAGE.test(tailOf(output)))
      noteFailure(book, event, name, id.key, id.kind, output);
  } else if (event.kind === "act" && event.by === "agent" && (event.act === "commit" || event.act === "push")) {
    if (event.result === "failed") noteFailure(book, event, event.name, event.act);
    else if (event.result === "passed") close(book, [event.act]);
  }
}

export const isRecent = ({ from }: Failure, deed: Deed): boolean =>
  deed.from.response - from.response <= RESPONSES_OF_A_REACTION;

export const namesIt = ({ named }: OpenFailure, name: string): boolean =>
  named.includes(digest(name)) || (/Tests?\.\w{1,6}$/.test(name) && named.includes(digest(name.split(".")[0] ?? "")));

/** A failure as a deed points to it. */
export const failureOf = ({ at, from, callId, name }: Failure): Failure => ({ at, from, callId, name });
