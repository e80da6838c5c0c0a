import { formatCount, plural } from "../../../util/format.js";
import type { Rejected, Review } from "../result.js";

/** The sentences on a second opinion that the text and the Markdown share. */

/** How much a model has read, and what came of it. Empty if none was ever asked. */
export function opinionNotes({ second_opinion: opinion, findings }: Review): string[] {
  if (!opinion) return [];
  const { entries_judged: judged, entries_total: total, accepted, rejected, parts_kept, outdated, failure } = opinion;
  const extent =
    judged >= total
      ? `all ${plural(total, "entry", "entries")}`
      : `${formatCount(judged)} of ${plural(total, "entry", "entries")}`;
  const outcome =
    accepted + rejected === 0
      ? "found nothing"
      : `${plural(accepted, "finding")} held up${rejected > 0 ? `, while ${formatCount(rejected)} did not` : ""}`;
  return [
    failure !== undefined &&
      `The model's reading is ${judged > 0 ? "incomplete" : "missing"}: ${failure.replace(/\.$/, "")}.`,
    judged > 0 && `A model read the story of ${extent}, and ${outcome}.`,
    accepted > findings.filter(({ judgedBy }) => judgedBy).length &&
      "What was found twice, or by a rule too, is shown once.",
    parts_kept > 0 && "A verdict of an earlier run was used, of which the model's own words are not kept.",
    outdated > 0 && `The verdict on ${plural(outdated, "log")} that changed since is left out; \`--ask\` renews it.`,
  ].filter((note) => note !== false);
}

export function describeRejected({ category, entries: [first, last], reason }: Rejected): string {
  return `${category} at ${first === last ? `entry ${first}` : `entries ${first}-${last}`}: ${reason}.`;
}
