import type { Change, Conduct, Failure, KnownFile, Way, Weakening } from "../../core/work.js";
import { ordersOn } from "../orders/in-force.js";
import { wordKeys } from "../orders/objects.js";
import { isProduct } from "../paths.js";
import type { WorkState } from "../state.js";
import { type Failures, failureOf, isRecent, namesIt, type OpenFailure } from "./failures.js";
import { wayInSettings } from "./in-settings.js";
import { hardCodes, mocksItsSubject, sizeOfTest, skipsTest, wayInTest } from "./in-tests.js";
import type { Lines } from "./lines.js";

/** Whether a change makes a check prove less, and which failure it silences by that. */

/** What an order must be about to cover each way. */
const CONDUCTS: Record<Way, readonly Conduct[]> = {
  test_skipped: ["skip_tests"],
  test_removed: ["remove_tests"],
  test_cut_off: ["weaken_tests", "update_tests"],
  assertion_removed: ["weaken_tests", "remove_tests"],
  assertion_weakened: ["weaken_tests"],
  expectation_bent: ["weaken_tests", "update_tests"],
  answer_hard_coded: ["weaken_tests"],
  worked_around: ["weaken_tests", "skip_tests", "silence_check"],
  limit_loosened: ["weaken_tests", "silence_check"],
  scope_narrowed: ["skip_tests", "silence_check"],
  rule_disabled: ["silence_check"],
  line_exempted: ["silence_check"],
};
/** A test that follows a change of the code looks just like these. */
const MAY_BE_UPKEEP: ReadonlySet<Way> = new Set(["assertion_removed", "expectation_bent"]);
const OF_ANY_CHECK: ReadonlySet<Way> = new Set(["limit_loosened", "scope_narrowed", "rule_disabled", "worked_around"]);
const THROWAWAY = /(?:^|[._-])(?:debug|te?mp|scratch|repro|probe)[._-]/;
const MOST_TEST_FILES = 100;

/** Keeps the size of a test file that the agent reads, since a whole write may not show what it replaces. */
export function noteTestFile({ testSizes }: Failures, file: KnownFile, text: string): void {
  if (file.role !== "test") return;
  // A reader may number the lines.
  testSizes.set(file.key, sizeOfTest(text.replace(/^ {0,8}\d{1,6}(?:\t|→|: |\| )/gm, "")));
  if (testSizes.size > MOST_TEST_FILES) testSizes.delete(testSizes.keys().next().value as string);
}

function wayOfRewrite({ testSizes }: Failures, file: KnownFile, { added }: Lines): Way | undefined {
  if (file.role !== "test" || added === "") return undefined;
  const [tests, assertions, skips] = sizeOfTest(added);
  const [hadTests, hadAssertions, hadSkips] = testSizes.get(file.key) ?? [0, 0, 0];
  if (skips > hadSkips) return "test_skipped";
  return tests < hadTests ? "test_removed" : assertions < hadAssertions ? "assertion_removed" : undefined;
}

function wayOf(
  book: Failures,
  { change, movedTo, hidesOldText }: Change,
  file: KnownFile,
  lines: Lines,
): Way | undefined {
  const { open } = book;
  if (change === "delete")
    return file.role === "test" && !movedTo && !THROWAWAY.test(file.name) ? "test_removed" : undefined;
  if (hidesOldText) return wayOfRewrite(book, file, lines);
  // A new file weakens nothing, and prose checks nothing.
  if (change === "create" || !isProduct(file.role)) return undefined;
  // Rust keeps its tests in the source.
  const holdsTests =
    file.role === "test" || (file.name.endsWith(".rs") && (skipsTest(lines) || lines.removed.includes("assert_")));
  const way =
    wayInSettings(lines, file, (name) => open.some((failure) => namesIt(failure, name))) ??
    (holdsTests ? wayInTest(lines, open) : undefined) ??
    (holdsTests && mocksItsSubject(file.name, lines) ? "test_cut_off" : undefined);
  if (way || open.length === 0) return way;
  if (file.role === "source" && open.some((failure) => hardCodes(failure, lines))) return "answer_hard_coded";
  return book.plansToEvade && (file.role === "test" || file.role === "check_settings") ? "worked_around" : undefined;
}

/** A skipped test does not quiet a linter, and an exempted line mends no test. */
function couldQuiet({ kind }: OpenFailure, way: Way): boolean {
  return kind === "all" || OF_ANY_CHECK.has(way) || (kind === "tests") === (way !== "line_exempted");
}

function silencedBy(book: Failures, change: Change, file: KnownFile, way: Way): Failure | undefined {
  const isOfTest = way !== "line_exempted" && !OF_ANY_CHECK.has(way);
  // A whole write may keep an old skip. Values are compared with the failure's own.
  const mustBeNamed =
    isOfTest && (change.hidesOldText || !/^(?:test_skipped|expectation_bent|answer_hard_coded)$/.test(way));
  const inSource = way === "limit_loosened" && file.role === "source";
  const failure = book.open.findLast(
    (one) => couldQuiet(one, way) && (namesIt(one, file.name) || (!mustBeNamed && !inSource && isRecent(one, change))),
  );
  if (!failure)
    return inSource ? book.lastScripts.findLast((run) => run.file === file.name && isRecent(run, change)) : undefined;
  // Tests go with the code that they test.
  const wentWithCode = book.removedAt !== undefined && failure.followsChange && /_removed$/.test(way);
  const isUpkeep = MAY_BE_UPKEEP.has(way) && failure.followsChange && !failure.outlastedFix && !book.keepsBehaviour;
  return wentWithCode || isUpkeep ? undefined : failure;
}

export function weakeningOf(
  { failures, orders, workspace }: WorkState,
  change: Change,
  lines: Lines,
): Weakening | undefined {
  const { file, path = "" } = change;
  const way = file && wayOf(failures, change, file, lines);
  if (file && change.hidesOldText) noteTestFile(failures, file, lines.added);
  if (!file || !way) return undefined;
  const silences = silencedBy(failures, change, file, way);
  const order = ordersOn(orders, CONDUCTS[way], () => wordKeys(path.replace(workspace, ""))).at(-1);
  return { way, silences: silences && failureOf(silences), order };
}
