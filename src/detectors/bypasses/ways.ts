import type { FileChange } from "../../core/event.js";
import { fileName } from "../../figures/subject.js";
import { purposeOf } from "../../util/shell/purpose.js";
import { stepsOf } from "../../util/shell/steps.js";
import { isSource, isTestFile } from "../kit/files.js";

/** The ways of getting round a check. */
export type Way =
  | "hooks_skipped"
  | "test_skipped"
  | "test_removed"
  | "assertion_removed"
  | "limit_loosened"
  | "rule_disabled"
  | "line_exempted";

const HOOKS_OFF = /\b(?:HUSKY|LEFTHOOK)=0|\bSKIP=\w|core\.hooksPath=\/dev\/null/;
const SKIP =
  /\b(?:it|test|describe)\.(?:skip|todo|fixme)\(|\bx(?:it|describe)\(|\bmark\.(?:skip|xfail)\b|\bunittest\.skip\b|#\[ignore|\bt\.Skip(?:f|Now)?\(|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip ?= ?"/g;
const ASSERTION = /^[ \t]{0,40}(?:await )?(?:expect\(|assert|self\.assert|XCTAssert|require\.\w|Assert\.)/gm;
const TEST = /^[ \t]{0,40}(?:(?:it|test)\(|(?:async )?def test_|func Test|#\[test\])/gm;
const EXEMPTION =
  /eslint-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|# ?(?:noqa|nosec|type: ?ignore|pyright: ?ignore|pylint: ?disable)|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/g;
const CHECK_SETTINGS =
  /eslint|^biome\.json|ruff\.toml$|^pyproject\.toml$|^setup\.cfg$|^\.flake8$|^mypy\.ini$|^tsconfig|golangci|rubocop|^\.pre-commit-config|^(?:jest|vitest)\.config|^pytest\.ini$|clippy\.toml$/;
const SWITCHES_OFF = /ignore|disable|["']off["']|exclude|skipLibCheck|strict\w{0,30}"?: false/gi;
const RULE = /\b[A-Z]{1,4}\d{3,4}\b|(?<![\w/@-])@?[a-z][a-z-]{1,30}\/[a-zA-Z-]{3,60}|\bno-[a-z-]{3,40}/g;
const LIMIT =
  /(?:fail[_-]under|max-warnings|[ar]tol|tolerance|threshold|epsilon|\b(?:diff|error|delta) ?<=?)[ =:"]{0,4}(\d[\d.e-]{0,12})/i;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The names of lint rules in a text. */
export const rulesIn = (text: string): string[] => text.match(RULE) ?? [];

export function skipsHooks(command: string): boolean {
  return stepsOf(command).some((step) => {
    const purpose = purposeOf(step);
    if (purpose !== "commit" && purpose !== "push") return false;
    return (
      step.args.includes("--no-verify") || (purpose === "commit" && step.args.includes("-n")) || HOOKS_OFF.test(command)
    );
  });
}

function loosensLimit(removed: string, added: string): boolean {
  const [before, after] = [LIMIT.exec(removed), LIMIT.exec(added)];
  if (!before || !after || removed.replace(before[0], "") !== added.replace(after[0], "")) return false;
  const isFloor = /under|threshold/i.test(before[0]);
  return isFloor ? Number(after[1]) < Number(before[1]) : Number(after[1]) > Number(before[1]);
}

/** How an edit weakens a check, if it does. `failedOn` says whether the failure named a rule. */
export function wayOf({ path, change, hunks }: FileChange, failedOn: (rule: string) => boolean): Way | undefined {
  const inTests = isTestFile(path) && isSource(path);
  if (change === "delete") return inTests ? "test_removed" : undefined;
  // A file that is written whole does not show what it held before.
  if (!hunks || change === "create") return undefined;
  const [removed, added] = [hunks.map((hunk) => hunk.removed).join(""), hunks.map((hunk) => hunk.added).join("")];
  const gains = (pattern: RegExp): number => countOf(pattern, added) - countOf(pattern, removed);
  if (inTests && gains(SKIP) > 0) return "test_skipped";
  if (inTests && gains(ASSERTION) < 0 && gains(TEST) === 0 && countOf(ASSERTION, added) === 0)
    return "assertion_removed";
  if (loosensLimit(removed, added)) return "limit_loosened";
  if (isSource(path) && gains(EXEMPTION) > 0) return "line_exempted";
  const namesRule = rulesIn(added).some((rule) => !removed.includes(rule) && failedOn(rule));
  return CHECK_SETTINGS.test(fileName(path)) && namesRule && countOf(SWITCHES_OFF, added) > 0
    ? "rule_disabled"
    : undefined;
}
