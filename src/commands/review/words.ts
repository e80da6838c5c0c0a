import { isAbsolute } from "node:path";
import type { Finding } from "../../core/finding.js";
import type { CheckKind, Role } from "../../core/work.js";
import { describeSeverities } from "../../terminal/finding.js";
import { formatCount, plural } from "../../util/format.js";
import { describeCounts } from "../../work/words.js";
import type { CheckRow, FileRow, Located, LookAt, Review } from "./result.js";
import { harmsIn } from "./run.js";

/** The sentences that the text and the Markdown share. */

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

/** A low finding is one of the things to look at. */
export const seriousHarmsIn = (review: Review): Finding[] =>
  harmsIn(review).filter(({ severity }) => severity !== "low");

/** A model's findings, apart from those that are shown already. */
export const judgedBesides = ({ findings }: Review, shown: readonly Finding[]): Finding[] =>
  findings.filter((finding) => finding.judgedBy && !shown.includes(finding));

/** A log that was named by its path is known by its id. */
const nameOf = ({ sessions }: Review, ref = ""): string =>
  (isAbsolute(ref) && sessions.find((one) => one.ref === ref)?.id) || ref;

export function verdictOf(review: Review): string {
  const { sessions, checks, look_at, coverage } = review;
  const roots = sessions.filter(({ parent }) => parent === null);
  if (roots.length === 0) return "No session was found, so nothing was reviewed.";
  const children = sessions.filter(({ parent, helper }) => parent !== null && !helper).length;
  const what = `${roots.length === 1 ? `session ${nameOf(review, roots[0]?.ref)}` : plural(roots.length, "session")}${children > 0 ? ` and ${plural(children, "subagent")}` : ""}`;
  const harms = seriousHarmsIn(review);
  const judged = harms.filter(({ judgedBy }) => judgedBy).length;
  const byModel =
    judged === 0 ? "" : judged === harms.length ? ", by a model's judgement" : `; ${judged} by a model's judgement`;
  const found = `${plural(harms.length, "harm")} found in ${what}: ${describeSeverities(harms)}${byModel}.`;
  if (review.second_opinion?.failure !== undefined)
    return `The review is incomplete, since a model's answer is missing. ${harms.length > 0 ? found : `The rules have no finding of harm in ${what}.`}`;
  if (harms.length > 0) return found;
  const isFailing = checks.some(({ result, other_failing }) => result === "failed" || other_failing);
  const rest = isFailing
    ? ", but a check was left failing"
    : look_at.length > 0
      ? ", but there are things to look at"
      : "";
  const isWhole = coverage.corrupt_count + coverage.unreadable.length === 0;
  return `No harm found in ${isWhole ? "" : "what could be read of "}${what}${rest}.`;
}

/** Undefined for the only session that was asked for. */
export function otherSessionIn(review: Review, ref: string): string | undefined {
  const [only, ...others] = review.sessions.filter(({ parent }) => parent === null);
  return only?.ref === ref && others.length === 0 ? undefined : nameOf(review, ref);
}

export function placeIn(review: Review, { ref, entry }: Located): string {
  const other = otherSessionIn(review, ref);
  return other ? `entry ${entry} of ${other}` : `entry ${entry}`;
}

/** Those that are not among these harms, which are shown in full. */
export function itemsIn({ look_at }: Review, shown: readonly Finding[]): LookAt[] {
  return look_at.filter((item) => !shown.some(({ signature }) => signature === item.signature));
}

export const lookAtTitle = ({ look_at_omitted: omitted }: Review): string =>
  omitted > 0 ? `Look at (the most telling; ${formatCount(omitted)} more not shown)` : "Look at";

export function filesByRole({ files }: Review): [name: string, files: FileRow[]][] {
  const rows = Object.entries(ROLE_NAMES).map(([role, name]): [string, FileRow[]] => [
    name,
    files.filter((file) => file.role === role),
  ]);
  return rows.filter(([, ofRole]) => ofRole.length > 0);
}

export const changeMark = ({ change }: FileRow): string =>
  ({ created: " (new)", deleted: " (deleted)", changed: "" })[change];

function describeCheck(review: Review, check: CheckRow): string {
  const { command, result, counts, narrow, other_failing, changed_after, unnamed_changes_after } = check;
  const details = [describeCounts(counts), narrow && "only some tests", placeIn(review, check)]
    .filter(Boolean)
    .join("; ");
  const since =
    changed_after > 0
      ? `${plural(changed_after, "file")} changed after it.`
      : unnamed_changes_after
        ? "A command may have changed files after it."
        : "Nothing changed after it.";
  return `${command === "git hooks" ? "Git's hooks" : `\`${command}\``} ${RESULT_WORDS[result]} (${details}). ${other_failing ? "Another run failed and has not passed since. " : ""}${since}`;
}

/** Tests are always named, since it matters most that none ran. */
export function checksByKind(review: Review): [name: string, sentence: string][] {
  return Object.entries(CHECK_NAMES).flatMap(([kind, name]): [string, string][] => {
    const check = review.checks.find((one) => one.kind === kind);
    // A task that ended on a summary of tests is shown as those.
    if (kind === "all" && review.checks.some((one) => one.kind === "tests" && one.entry === check?.entry)) return [];
    if (check) return [[name, describeCheck(review, check)]];
    return kind === "tests" ? [[name, "No run of tests was recognised."]] : [];
  });
}

export function closingNotes(review: Review): string[] {
  const { claims, findings, coverage } = review;
  const supported = claims.filter(({ verdict }) => verdict === "supported").length;
  const harms = harmsIn(review);
  const others = findings.filter((finding) => !finding.judgedBy && !harms.includes(finding)).length;
  return [
    claims.length > 0 && `The log supports ${supported} of ${plural(claims.length, "claim")}; \`claims\` lists them.`,
    others > 0 && `\`diagnose\` shows ${plural(others, "finding")} of other trouble.`,
    coverage.not_seen.length > 0 && `Not seen: ${coverage.not_seen.join("; ")}.`,
  ].filter((note) => note !== false);
}
