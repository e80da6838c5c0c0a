import { formatCount, plural } from "../../../util/format.js";
import type { MarkAt, SessionDetail, SessionReview } from "../data.js";
import { button, type Child, el, field, section } from "./dom.js";
import { diffBlock } from "./evidence.js";
import { fillSome } from "./lists.js";
import { prose, ranCommand } from "./parts.js";
import type { Timeline } from "./timeline.js";

const FILES_SHOWN = 12;

const part = (title: string, ...content: Child[]): HTMLElement =>
  el("div", { class: "card finding", role: "group", "aria-label": title }, el("h3", {}, title), ...content);

function lookAtPart({ review, lanes, textCommand }: SessionDetail, timeline: Timeline): HTMLElement {
  const row = ({ summary, times, at, command, diffs = [] }: SessionReview["lookAt"][number]): HTMLElement => {
    const entry = at && lanes[at[0]]?.marks[at[1]]?.[3];
    const place = at && `${lanes.length > 1 ? `${lanes[at[0]]?.name}, ` : ""}entry ${entry}`;
    return el(
      "li",
      {},
      el("span", {}, ...prose(summary), times > 1 && el("span", "muted", ` ${formatCount(times)} times.`)),
      at && place && button(place, () => timeline.revealMark(at), "link"),
      command && ranCommand(command),
      ...(textCommand ? [] : diffs.map(diffBlock)),
    );
  };
  const { lookAt, lookAtOmitted } = review;
  if (lookAt.length + lookAtOmitted === 0) return part("Look at", el("p", "muted", "Nothing else stands out."));
  return part(
    "Look at",
    el("ol", "spots", ...lookAt.map(row)),
    lookAtOmitted > 0 &&
      el("p", "muted", `These are the most telling; ${formatCount(lookAtOmitted)} more are not shown.`),
    textCommand &&
      el("p", "muted left-out", "The changed lines and the commands are left out; --include-text adds them."),
  );
}

function filesPart({ files }: SessionReview, reveal: (at: MarkAt) => void): HTMLElement {
  const count = files.reduce((sum, [, ofRole]) => sum + ofRole.length, 0);
  if (count === 0) return part("Files changed", el("p", "muted", "No file is shown as changed."));
  const fields = files.flatMap(([role, ofRole]) => {
    const list = el("ul");
    const more = fillSome(
      list,
      ofRole,
      ({ name, edits, at }) =>
        el(
          "li",
          {},
          at ? button(name, () => reveal(at), "link") : name,
          edits > 1 && el("span", "muted", ` ${plural(edits, "edit")}`),
        ),
      { name: `files${role}`, shown: FILES_SHOWN, label: (rest) => `Show ${plural(rest, "more file")}` },
    );
    return field(role, list, more);
  });
  return part(`Files changed: ${formatCount(count)}`, el("dl", "fields", ...fields));
}

export function reviewSection(session: SessionDetail, timeline: Timeline): HTMLElement {
  const { review } = session;
  const checks = review.checks.flatMap(([kind, sentence]) => field(kind, ...prose(sentence)));
  return section(
    "Review",
    lookAtPart(session, timeline),
    el(
      "div",
      "pair",
      filesPart(review, (at) => timeline.revealMark(at)),
      part("Last checks", el("dl", "fields", ...checks)),
    ),
    el("p", "muted", `Not seen: ${review.notSeen.join("; ")}.`),
  );
}
