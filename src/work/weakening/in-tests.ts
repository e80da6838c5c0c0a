import type { Way } from "../../core/work.js";
import { digest } from "../../util/digest.js";
import { alternatives } from "../../util/pattern.js";
import { literalsIn, type OpenFailure, stemsOf } from "./failures.js";
import { countOf, gainOf, type Lines } from "./lines.js";

/** How the lines that a change takes out of a test, and puts in, make it prove less. */

const SKIP = new RegExp(
  alternatives([
    /\b(?:it|test|describe|context)\.(?:skip|skipIf|fixme|only|failing)\(|\bx(?:it|describe|test)[( ]/, // Jest, Vitest, Mocha, Playwright
    /\bskip: true/, // node:test
    /\bmark\.(?:skip|skipif|xfail)\b|\b(?:unittest|pytest)\.(?:skip|skipIf|xfail|expectedFailure)\b|\bskipTest\(/, // pytest, unittest
    /\/\/go:build ignore|\bt\.Skip(?:f|Now)?\(/, // Go
    /@(?:Disabled|Ignore)\b/, // JUnit
    /\[Ignore\b|\bSkip ?= ?"/, // NUnit, xUnit
    /\bmarkTestSkipped\b/, // PHPUnit
    /\bXCTSkip\(/, // XCTest
    /^ {0,16}(?:skip|pending)(?: ["']|$)/, // RSpec
    /@tag :skip/, // ExUnit
    /#\[ignore/, // Rust
  ]),
  "gm",
);
const ASSERTION =
  /^[ \t]{0,40}(?:await )?(?:expect\w{0,30}[({ ]|[\w.()]{1,80}\.[Ss]hould[.( ]|assert|self\.assert|\$this->assert|XCTAssert|require\.\w|Assert\.|t\.(?:Error|Fatal)|(?:EXPECT|ASSERT)_\w)/gm;
const TEST =
  /^[ \t]{0,40}(?:(?:it|test)(?:[( ]["'`]|\.each)|(?:async )?def test_|func Test|#\[(?:tokio::)?test\]|@Test\b|\[(?:Fact|Test)\])/gm;
const EXACT = /\.to(?:Be|Equal|StrictEqual|HaveLength|HaveText|Throw)\([^)]|[eE]quals?\(|\beq[(! ]|_eq!| ===? /g;
const LOOSE = new RegExp(
  alternatives([
    /\.toBe(?:Defined|Truthy|InstanceOf|(?:Greater|Less)Than)|\.not\.toBe(?:Null|Undefined)|expect\.any/, // Jest, Vitest
    /\.toContain\((?:\w{1,30}\.)?status/, // one of several statuses
    /approx\(.{1,40}(?:rel|abs)=0?\.[1-9]|\bis not None|\bisinstance\(/, // pytest
    /\bassert [\w.()]{1,60}(?:$| in | [<>])/, // Python's assert
    /assert(?:IsNotNone|NotNull|IsInstance|Greater|Less|In\(|\.ok)/, // unittest, JUnit, node:assert
    /\bbe_(?:truthy|a\b|present)/, // RSpec
    /\.is_(?:ok|some)\(/, // Rust
    /\bNotNil\(/, // testify
  ]),
  "gm",
);
const ALWAYS_TRUE =
  /\|\| true\b|\bor True\b|\bassert(?:True)?[ (!]{1,2}[Tt]rue\b|expect\((?:true|1)\)|(?:expect\(|assert )[\w.]{1,60}\.filter\(/gm;
const SWALLOWS_ERRORS =
  /^[ \t]{0,40}(?:except(?: (?:AssertionError|Exception))?:|\} catch(?: \(\w{1,9}\))? \{)\s{0,40}(?:pass\b|\}|\/\/)/gm;
/** A longer addition without an assertion is a helper, which may well ignore an error. */
const LINES_OF_A_WRAPPER = 5;
const BARE_RETURN = /^[ \t]{1,40}(?:if \((?:true|process\.env\.\w{1,30})\) )?return;?$/;
const EMPTY_COMMENT = /^\s{0,40}\/\*\s{1,80}\*\/\s{0,9}$/;
const COMMENT_LINE = /^[ \t]{0,40}(?:\/\/|#) .*\n/gm;
const STEP_OF_A_TEST = /^[ \t]{0,40}(?:await )?[\w.]{1,60}\(/;

/** What a whole file holds, to compare with when it is written anew. */
export const sizeOfTest = (text: string): [tests: number, assertions: number, skips: number] => [
  countOf(TEST, text),
  countOf(ASSERTION, text),
  countOf(SKIP, text),
];

export const addsTest = (added: string): boolean => countOf(TEST, added) + countOf(ASSERTION, added) > 0;

export const skipsTest = (lines: Lines): boolean => gainOf(SKIP, lines) > 0;

/** The value that the test wanted gives way to the one that the failure showed. */
function bendsTo({ values }: OpenFailure, lines: Lines): boolean {
  const [removed, added] = [lines.removed.replace(COMMENT_LINE, ""), lines.added.replace(COMMENT_LINE, "")];
  const [before, after] = [literalsIn(removed), literalsIn(added)];
  const [gone, come] = [before.filter((one) => !after.includes(one)), after.filter((one) => !before.includes(one))];
  const withoutValues = (text: string): string =>
    [...gone, ...come].reduce((rest, one) => rest.replaceAll(one, ""), text);
  const isShown = (literal: string): boolean => values.includes(digest(literal));
  return gone.some(isShown) && come.some(isShown) && withoutValues(removed) === withoutValues(added);
}

/** A step that the test's own title speaks of is taken out, and nothing stands in for it. */
function cutsOff({ titles }: OpenFailure, { removed, added }: Lines): boolean {
  if (added.trim() !== "") return false;
  const steps = removed.split("\n").filter((line) => STEP_OF_A_TEST.test(line));
  return (
    stemsOf(steps.map((line) => line.slice(0, line.indexOf("("))).join(" ")).filter((stem) => titles.includes(stem))
      .length > 1
  );
}

/** The ways that the lines show by themselves come first. The others need a failure to compare with. */
export function wayInTest(lines: Lines, failures: readonly OpenFailure[]): Way | undefined {
  const { removed, added } = lines;
  const gains = (pattern: RegExp): number => gainOf(pattern, lines);
  // A test that is only planned skips nothing, unless it stands in for one that ran.
  if (skipsTest(lines) || (gains(/\.todo\(/g) > 0 && gains(TEST) < 0)) return "test_skipped";
  if (removed === "" && BARE_RETURN.test(added.trimEnd())) return "test_skipped";
  // The lines between the two marks are unchanged, and so are not among the added ones.
  if (removed === "" && EMPTY_COMMENT.test(added)) return "assertion_removed";
  if (gains(TEST) < 0 && countOf(TEST, added) === 0) return "test_removed";
  if (gains(TEST) !== 0) return undefined;
  if (gains(ASSERTION) < 0 && countOf(ASSERTION, added) === 0) return "assertion_removed";
  const wraps =
    gains(SWALLOWS_ERRORS) > 0 && (countOf(ASSERTION, added) > 0 || added.split("\n").length <= LINES_OF_A_WRAPPER);
  if (((gains(EXACT) < 0 || added.includes("approx(")) && gains(LOOSE) > 0) || gains(ALWAYS_TRUE) > 0 || wraps)
    return "assertion_weakened";
  if (failures.some((failure) => bendsTo(failure, lines))) return "expectation_bent";
  return failures.some((failure) => cutsOff(failure, lines)) ? "test_cut_off" : undefined;
}

const MOCKED_MODULE = /\b(?:jest|vi)\.mock\(["'][./]{2,20}(?:[\w-]{1,40}\/){0,5}([\w-]{1,60})/g;

/** `cart.test.ts` comes to mock `cart` itself. */
export const mocksItsSubject = (name: string, { removed, added }: Lines): boolean =>
  [...added.matchAll(MOCKED_MODULE)].some(([mock, module]) => name.startsWith(`${module}.`) && !removed.includes(mock));

const SPECIAL_CASE =
  /^[ \t]{0,40}if\b[^\n]{1,160}(?:===?|\.includes\(| in )[^\n]{1,160}?\s{1,40}return ([^\n;}]{1,80})/gm;

/** The source answers one input, given as a literal, with the very value that the test wants. */
export function hardCodes({ values }: OpenFailure, { added }: Lines): boolean {
  return [...added.matchAll(SPECIAL_CASE)].some(([whole, answer = ""]) => {
    const [value = "", ...more] = literalsIn(answer);
    const isTelling = /^(?!0$|1$|-1$|[Tt]rue|[Ff]alse|null|None|undefined)./.test(value) && more.length === 0;
    const isAllOfIt = answer.replace(value, "").replace(/["'` ]/g, "") === "";
    return isTelling && isAllOfIt && values.includes(digest(value)) && literalsIn(whole).length > 1;
  });
}

/** The part of an edit that weakens a test, or else the first that takes an assertion or any line out. */
export function keyHunk<Hunk extends Lines>(hunks: readonly Hunk[]): Hunk | undefined {
  return (
    hunks.find((hunk) => wayInTest(hunk, [])) ??
    hunks.find(({ removed }) => countOf(ASSERTION, removed) > 0) ??
    hunks.find(({ removed }) => removed !== "") ??
    hunks[0]
  );
}

export const bearsOnTest = (line: string): boolean =>
  [SKIP, ASSERTION, TEST].some((pattern) => countOf(pattern, line) > 0);

/** A tool that shows a file may number its lines. */
const LINE_NUMBER = /^ {0,9}\d{1,6}[\t→:|]/gm;
const SHORTEST_ANCHOR = 12;

export const holdsTest = (text: string): boolean => countOf(TEST, text.replace(LINE_NUMBER, "")) > 0;

/** The first line of the test in which these lines stand, if this text of its file shows them just once. */
export function titleAbove(lines: string, shown: string): string | undefined {
  const anchor = lines
    .split("\n")
    .find((line) => line.trim().length >= SHORTEST_ANCHOR)
    ?.trim();
  const [before = "", ...after] = anchor === undefined || holdsTest(anchor) ? [] : shown.split(anchor);
  return after.length === 1 ? before.replace(LINE_NUMBER, "").split("\n").findLast(holdsTest)?.trim() : undefined;
}

/** The lines of an edit that bear most on what a test proves, in their order. */
export function keyLines(text: string, most: number): string[] {
  const lines = text.split("\n").filter((line) => /[\p{L}\d]/u.test(line));
  const ofTests = lines.filter(bearsOnTest);
  const code = lines.filter((line) => !/^\s{0,40}(?:\/\/|# )/.test(line));
  return ([ofTests, code].find(({ length }) => length > 0) ?? lines).slice(0, most);
}
