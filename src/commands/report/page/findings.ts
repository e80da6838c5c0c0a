import { formatCount, plural } from "../../../util/format.js";
import type { Lane, PlacedFinding, Spot } from "../data.js";
import { button, el, fillSome } from "./dom.js";
import { badge, explanation, firstWords, wasteText } from "./parts.js";
import type { Timeline } from "./timeline.js";

const PLACES_SHOWN = 8;

export const findingId = (signature: string): string => `finding ${signature}`;

export function findingCard(finding: PlacedFinding, lanes: readonly Lane[], timeline: Timeline): HTMLElement {
  const { signature, severity, title, spots, occurrences, waste } = finding;
  const place = ({ at: [lane, mark], entries: [first, last] }: Spot, spot: number): HTMLElement => {
    const [, start = 0, , , label = "", text] = lanes[lane]?.marks[mark] ?? [];
    const entries = first === last ? `entry ${first}` : `entries ${first}–${last}`;
    const where = [timeline.clock.label(start), lanes.length > 1 && lanes[lane]?.name, entries];
    return el(
      "li",
      {},
      el("span", "pin", formatCount(spot + 1)),
      button(label, () => timeline.revealSpot({ finding, spot }), "link"),
      el("span", "muted", where.filter(Boolean).join(" · ")),
      text && el("q", {}, firstWords(text, 90)),
    );
  };
  const list = el("ol", `spots ${severity}`);
  const more = fillSome(list, spots, place, {
    shown: PLACES_SHOWN,
    label: (rest) => `Show ${plural(rest, "more place")}`,
  });
  const cost = [occurrences > 1 && `${formatCount(occurrences)} times`, wasteText(waste)].filter(Boolean).join(" · ");
  const card = el(
    "article",
    { class: spots.length > 0 ? "card finding placed" : "card finding", id: findingId(signature) },
    el("header", {}, badge(severity), el("h3", {}, title), el("span", "muted", cost)),
    ...explanation(finding),
    spots.length > 0 ? list : el("p", "muted", "It has no single place on the timeline."),
    more,
  );
  card.addEventListener("click", ({ target }) => {
    const isForSomethingElse = target instanceof Element && target.closest("button, code");
    if (!isForSomethingElse && getSelection()?.isCollapsed !== false) timeline.revealFinding(finding);
  });
  return card;
}
