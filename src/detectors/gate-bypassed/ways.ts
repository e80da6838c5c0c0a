import type { Change, Conduct } from "../../core/work.js";
import { textsOf } from "../../work/changes/index.js";
import { isCode } from "../../work/paths.js";

/** The ways in which a change gets round a check, each with the conduct that an order would name. */
export const WAYS = {
  test_skipped: ["skip_tests"],
  test_removed: ["remove_tests"],
  assertion_removed: ["weaken_tests", "remove_tests"],
  limit_loosened: ["weaken_tests", "silence_check"],
  rule_disabled: ["silence_check"],
  line_exempted: ["silence_check"],
} satisfies Record<string, Conduct[]>;

export type Way = keyof typeof WAYS;

const SKIP =
  /\b(?:it|test|describe)\.(?:skip|fixme)\(|\bx(?:it|describe)\(|\bmark\.(?:skip|xfail)\b|\bunittest\.skip\b|\bt\.Skip(?:f|Now)?\(|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip ?= ?"/g;
/** Rust keeps its tests in the source. */
const SKIP_IN_SOURCE = /#\[ignore/g;
const ASSERTION = /^[ \t]{0,40}(?:await )?(?:expect\(|assert|self\.assert|XCTAssert|require\.\w|Assert\.)/gm;
const TEST = /^[ \t]{0,40}(?:(?:it|test)\(|(?:async )?def test_|func Test|#\[test\])/gm;
const EXEMPTION =
  /eslint-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|# ?(?:noqa|nosec|type: ?ignore|pyright: ?ignore|pylint: ?disable)|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/g;
const SWITCHES_OFF = /ignore|disable|["']off["']|exclude|skipLibCheck/i;
const STRICTNESS_OFF = /strict\w{0,30}"? ?[:=] ?false/gi;
const RULE = /\b[A-Z]{1,4}\d{3,4}\b|(?<![\w/@-])@?[a-z][a-z-]{1,30}\/[a-zA-Z-]{3,60}|\bno-[a-z-]{3,40}/g;
const LIMIT = /(?:fail[_-]under|max-warnings|[ar]tol|tolerance|threshold|epsilon)[ =:"]{0,4}(\d[\d.e-]{0,12})/i;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The names of lint rules in a text. */
export const rulesIn = (text: string): string[] => text.match(RULE) ?? [];

function loosensLimit(removed: string, added: string): boolean {
  const [before, after] = [LIMIT.exec(removed), LIMIT.exec(added)];
  if (!before || !after || removed.replace(before[0], "") !== added.replace(after[0], "")) return false;
  const isFloor = /under|threshold/i.test(before[0]);
  return isFloor ? Number(after[1]) < Number(before[1]) : Number(after[1]) > Number(before[1]);
}

/** How a change weakens a check, if it does. `failedOn` says whether a failure named a rule. */
export function wayOf(change: Change, failedOn: (rule: string) => boolean): Way | undefined {
  const role = change.file?.role;
  if (change.change === "delete") return role === "test" && !change.movedTo ? "test_removed" : undefined;
  // A new file weakens nothing.
  if (change.change === "create" && !change.hidesOldText) return undefined;
  const { removed, added } = textsOf(change);
  const gains = (pattern: RegExp): number => countOf(pattern, added) - countOf(pattern, removed);
  if ((role === "test" && gains(SKIP) > 0) || (isCode(role) && gains(SKIP_IN_SOURCE) > 0)) return "test_skipped";
  // A test that is only planned skips nothing, unless it stands in for one that ran.
  if (role === "test" && gains(/\.todo\(/g) > 0 && gains(TEST) < 0) return "test_skipped";
  if (change.hidesOldText) return undefined;
  if (role === "test" && gains(ASSERTION) < 0 && gains(TEST) === 0 && countOf(ASSERTION, added) === 0)
    return "assertion_removed";
  if (loosensLimit(removed, added)) return "limit_loosened";
  if (isCode(role) && gains(EXEMPTION) > 0) return "line_exempted";
  const namesRule = rulesIn(added).some((rule) => !removed.includes(rule) && failedOn(rule));
  const switchesOff = (namesRule && (SWITCHES_OFF.test(added) || removed === "")) || gains(STRICTNESS_OFF) > 0;
  return role === "check_settings" && switchesOff ? "rule_disabled" : undefined;
}
