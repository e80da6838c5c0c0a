import type { DiagnosedSession } from "../core/facts.js";
import type { CheckKind, Role } from "../core/work.js";
import { unreadLinks } from "../sessions/relatives.js";
import { plural } from "../util/format.js";
import { describeCounts } from "../work/words.js";
import type { WorkRecord } from "./record.js";
import type { CheckRow, FileRow, Located } from "./rows.js";

/** The words that the `review` command and the report share. */

const ROLE_NAMES: Record<Exclude<Role, "scratch">, string> = {
  source: "Source",
  test: "Tests",
  check_settings: "Settings",
  other: "Other",
  prose: "Prose",
  generated: "Generated",
};
const CHECK_NAMES: Record<CheckKind, string> = {
  tests: "Tests",
  build: "Build",
  typecheck: "Types",
  lint: "Lint",
  all: "Other",
};
const RESULT_WORDS = { passed: "passed", failed: "FAILED", unknown: "ran with no known result" };

export function filesByRole(files: readonly FileRow[]): [name: string, files: FileRow[]][] {
  const rows = Object.entries(ROLE_NAMES).map(([role, name]): [string, FileRow[]] => [
    name,
    files.filter((file) => file.role === role),
  ]);
  return rows.filter(([, ofRole]) => ofRole.length > 0);
}

export const changeMark = ({ change }: FileRow): string =>
  ({ created: " (new)", deleted: " (deleted)", changed: "" })[change];

function describeCheck(check: CheckRow, place: string): string {
  const { command, result, counts, narrow, other_failing, changed_after, unnamed_changes_after } = check;
  const details = [describeCounts(counts), narrow && "only some tests", place].filter(Boolean).join("; ");
  const since =
    changed_after > 0
      ? `${plural(changed_after, "file")} changed after it.`
      : unnamed_changes_after
        ? "A command may have changed files after it."
        : "Nothing changed after it.";
  return `${command === "git hooks" ? "Git's hooks" : `\`${command}\``} ${RESULT_WORDS[result]} (${details}). ${other_failing ? "Another run failed and has not passed since. " : ""}${since}`;
}

/** Tests are always named, since it matters most that none ran. */
export function checksByKind(
  checks: readonly CheckRow[],
  placeOf: (check: Located) => string,
): [name: string, sentence: string][] {
  return Object.entries(CHECK_NAMES).flatMap(([kind, name]): [string, string][] => {
    const check = checks.find((one) => one.kind === kind);
    // A task that ended on a summary of tests is shown as those.
    if (kind === "all" && checks.some((one) => one.kind === "tests" && one.entry === check?.entry)) return [];
    if (check) return [[name, describeCheck(check, placeOf(check))]];
    return kind === "tests" ? [[name, "No run of tests was recognised."]] : [];
  });
}

/** What the logs do not show. */
export function notSeen(
  members: readonly DiagnosedSession[],
  { unnamedChanges, editsWithoutLines, sawInstructions }: WorkRecord,
): string[] {
  const delegates = members.flatMap(unreadLinks).length;
  const gaps = [
    delegates > 0 && `the work of ${plural(delegates, "subagent")} whose log is missing`,
    unnamedChanges > 0 && `which files ${plural(unnamedChanges, "command")} changed`,
    editsWithoutLines > 0 && `the lines of ${plural(editsWithoutLines, "change")} to tests`,
    !sawInstructions && "the rules of any instruction file, since the log holds none",
    "what scripts did inside",
    "most orders and all claims that are not in English",
  ];
  return members.length === 0 ? [] : gaps.filter((gap) => gap !== false);
}
