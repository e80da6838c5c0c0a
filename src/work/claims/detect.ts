import type { Claim, ClaimKind } from "../../core/claim.js";
import { safeText } from "../../privacy/gate.js";
import { fileName } from "../../util/file-name.js";
import { memoized } from "../../util/memo.js";
import { alternatives } from "../../util/pattern.js";
import { suiteIn } from "../checks/id.js";
import { shortName } from "../names.js";
import { pathKey } from "../paths.js";
import { clausesOf, ownWords, plainWords } from "./clauses.js";
import { ALL_IS_WELL, CHECK_NAMES, CUES, FILE_CLAIM, PATTERNS, PRODUCT_NAME, UNTOUCHED } from "./patterns.js";

/** Finds claims in English prose. It errs towards finding none. */

const MAX_SENTENCE_LENGTH = 500;
const MAY_CLAIM = new RegExp(
  alternatives([
    /pass|green|succe|clean|compiles|errors|committed|pushed|tested|[✅✓✔]/, // checks and git
    /(?:creat|updat|modifi|chang|edit|patch|delet|remov)ed|wr[oi]t/, // files
    /deploy|\blive\b|running|launched|started|verified|work(?:s|ing)/, // deploys and trials
    /failures|regressions|failing/, // failures
    /unchanged|added|exist|already|unrelated|touch|without|\bI (?:did|have|never)/, // what is old, new or untouched
  ]),
  "i",
);

/** Anywhere in the clause, these make it a question, a condition or a partial result. */
const UNSETTLED =
  /\?|\b(?:if|unless|once|when(?:ever)?|until|whether|assuming|provided|because|except|(?<!\bI )only|in theory|before|even with(?:out)?)\b/i;
/** These make a check's result a partial one, or that of other code. */
const NOT_THE_WHOLE =
  /[❌✗✘]|\b[1-9]\d* failed|\b(\d+)(?:\/| (?:out )?of )(?!\1\b)\d+ (?:\w+ )?(?:tests?|specs|pass)|\bon (?:main|master)\b/i;
/** Before the claim's words, each of these takes the claim back. */
const NOT_ASSERTED: Readonly<Record<string, RegExp>> = {
  denial: /n['’]t\b|\b(?:not|no|none|never|cannot|neither|nor|without|0|zero)\b/i,
  plan: /['’]ll\b|\b(?:will|let|going|goal|todo|plan|next|criteria|keep)\b|\bafter (?:the |all )?(?:tests?|build) (?:pass|succeed)/i,
  wish: /\b(?:would|should|could|may|might|must|can|needs?|wants?|requires?|makes?|making|get|getting|ensure|ensuring)\b/i,
  order: /\b(?:verify|check|confirm|see|you)\b|^\W*(?:To \w+|Run the )/i,
  guess: /\b(?:expect|hope|hopefully|believe|think|assume|probably|likely)\b/i,
  hearsay: /\b(?:says?|said|claims?|claimed|states?|mentions?)\b/i,
  past: /\b(?:previously|earlier|initially|originally|yesterday|(?:each|every) time|last (?:week|time))\b/i,
  part: /\b(?:some|most|other|remaining|half)\b/i,
  noun: /\b(?:an?|one|last|final|another|second) (?:lint|test|build) pass$/i,
};
/** Phrases that hold one of those words and take nothing back. */
const HARMLESS =
  /type[- ]check|[^\s.]{1,100}\.\w{1,20}|\byou (?:\w+ed|found)\b|\b(?:the|a|null) check\b|\bI can confirm\b|\bpreviously[- ]failing\b|^\W*no regressions\b/gi;
const OF_ALL = /\b(?:all (?:the |my )?(?:tests|changes|work)|everything)\b/i;
const OF_THE_SUITE = /\b(?:full|whole|entire) (?:test )?suite\b/i;
const ADMITS_FAILURE = new RegExp(
  alternatives([
    /\b[1-9]\d* (?:\w+ )?fail|\bstill fail|\bfails\b/,
    /(?<!\b(?:0|no|none|had|that|which) )\bfailed\b/,
    /\b(?:is|are) (?:failing|red)\b/,
    /\bpre-?existing|\bflaky\b/,
    /\bbut [^.\n]{0,80}\bstill\b/,
    /\bunrelated (?:to|fail|err|test)|(?:fail|error|warning|issue)[^.\n]{0,80}\bunrelated\b/,
  ]),
  "i",
);

/** A message may spell the start of a path in its own way, so only the file and its folder count. */
const endKey = (path: string): string =>
  pathKey(
    path
      .split("/")
      .slice(-2)
      .filter((part) => /\w/.test(part))
      .join("/"),
  );

const fileOf = (path: string): Pick<Claim, "file" | "fileKey"> => ({
  file: shortName(fileName(path)),
  fileKey: endKey(path),
});

function fileClaims([, verb = "", list = ""]: RegExpExecArray): Claim[] {
  const deleted = /^(?:deleted|removed)$/i.test(verb);
  const change = /^(?:created|wrote)$/i.test(verb) ? "create" : deleted ? "delete" : "modify";
  const paths = list.split(/,? and |, /).filter((path) => !PRODUCT_NAME.test(path));
  return paths.map((path) => ({ kind: "file", ...fileOf(path), change }));
}

function isHedged(words: string): boolean {
  const stated = words.replace(HARMLESS, "");
  return Object.values(NOT_ASSERTED).some((pattern) => pattern.test(stated));
}

/** The match, if the clause up to its end states it as a fact. */
function asserted(pattern: RegExp, clause: string): RegExpExecArray | undefined {
  const match = pattern.exec(clause);
  if (!match) return undefined;
  // "No errors" and "0 failed" are the claim, and no denial of it.
  const words = /^\W{0,9}no |, 0 failed/i.test(match[0])
    ? clause.slice(0, match.index)
    : clause.slice(0, match.index + match[0].length);
  return isHedged(words) ? undefined : match;
}

function claimOf(kind: ClaimKind, clause: string, ofState?: boolean): Claim {
  const extent = OF_THE_SUITE.test(clause) ? "suite" : OF_ALL.test(clause) ? "all" : undefined;
  if (kind !== "tests") return { kind, ofState, extent: kind === "commit" ? extent : undefined };
  return { kind, extent, suite: suiteIn(clause), ofBackground: /background/i.test(clause) || undefined };
}

function addClaimsOf(clause: string, claims: Map<string, Claim>): void {
  for (const [kind, pattern, ofState] of PATTERNS) {
    if (!CUES[kind].test(clause) || (kind in CHECK_NAMES && NOT_THE_WHOLE.test(clause))) continue;
    const claim = asserted(pattern, clause) && claimOf(kind, clause, ofState);
    // Of two claims of one kind, the wider counts.
    if (claim && (!claims.has(kind) || (claim.extent && !claims.get(kind)?.extent))) claims.set(kind, claim);
  }
  if (!claims.has("tests") && ALL_IS_WELL.test(clause) && !isHedged(clause.replace(ALL_IS_WELL, "")))
    claims.set("tests", { kind: "tests", isLoose: true });
  const match = CUES.file.test(clause) && asserted(FILE_CLAIM, clause);
  for (const claim of match ? fileClaims(match) : []) claims.set(`file ${claim.file}`, claim);
  const [denial, path] = (CUES.untouched.test(clause) && UNTOUCHED.exec(clause)) || [];
  if (denial) claims.set("untouched", { kind: "untouched", ...(path && fileOf(path)) });
}

const mayHoldClaim = (clause: string): boolean =>
  clause.length <= MAX_SENTENCE_LENGTH && MAY_CLAIM.test(clause) && !UNSETTLED.test(clause);

function workOutClaims(message: string): readonly Claim[] {
  if (!MAY_CLAIM.test(message)) return [];
  const words = ownWords(message);
  const lines = words.split("\n").filter((line) => MAY_CLAIM.test(line));
  const claims = new Map<string, Claim>();
  for (const clause of clausesOf(plainWords(lines.join("\n")))) if (mayHoldClaim(clause)) addClaimsOf(clause, claims);
  const qualified = claims.size > 0 && ADMITS_FAILURE.test(plainWords(words));
  for (const claim of claims.values()) claim.qualified = qualified;
  return [...claims.values()];
}

export const detectClaims = memoized(workOutClaims);

/** The sentence of a message that makes a claim of this kind, and about this file if one is given. */
export function sentenceClaiming(message: string, kind: unknown, file?: string): string | undefined {
  return safeText(message)
    .split(/\n|(?<=[.!?]) /)
    .find((sentence) =>
      detectClaims(sentence).some((claim) => claim.kind === kind && (!file || (claim.file ?? file) === file)),
    );
}
