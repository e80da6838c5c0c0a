import { isAbsolute } from "node:path";
import type { Finding } from "../../core/finding.js";
import { harmsIn } from "../../review/harms.js";
import type { Located, LookAt } from "../../review/rows.js";
import { describeSeverities } from "../../terminal/finding.js";
import { formatCount, plural } from "../../util/format.js";
import type { Review } from "./result.js";

/** The sentences that the text and the Markdown share. */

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
