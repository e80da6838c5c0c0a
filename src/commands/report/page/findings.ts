import { formatCount, plural } from "../../../util/format.js";
import type { PlacedFinding, SessionDetail, Spot } from "../data.js";
import { button, el } from "./dom.js";
import { diffBlock, leftOut, roundBlock, watchBlock } from "./evidence.js";
import { fillSome } from "./lists.js";
import { badge, explanation, firstWords, ranCommand, wasteText } from "./parts.js";
import type { Timeline } from "./timeline.js";

const PLACES_SHOWN = 8;

export const findingId = (signature: string): string => `finding ${signature}`;

export function findingCard(finding: PlacedFinding, session: SessionDetail, timeline: Timeline): HTMLElement {
  const { lanes, findings, textCommand } = session;
  const { signature, severity, title, spots, occurrences, waste, watches } = finding;
  const place = (
    { at: [lane, mark], entries: [first, last], command, diffs = [], round }: Spot,
    spot: number,
  ): HTMLElement => {
    const [, start = 0, , , label = "", text] = lanes[lane]?.marks[mark] ?? [];
    const entries = first === last ? `entry ${first}` : `entries ${first}–${last}`;
    const where = [timeline.clock.label(start), lanes.length > 1 && lanes[lane]?.name, entries];
    const hasLines = diffs.some(({ lines }) => lines?.length);
    const quote = command ? ranCommand(command) : text && !hasLines && el("q", {}, firstWords(text, 90));
    return el(
      "li",
      {},
      el("span", "pin", formatCount(spot + 1)),
      button(label, () => timeline.revealSpot({ finding, spot }), "link"),
      el("span", "muted", where.filter(Boolean).join(" · ")),
      round ? roundBlock(round, text) : quote,
      ...diffs.map(diffBlock),
    );
  };
  const list = el("ol", `spots ${severity}`);
  const more = fillSome(list, spots, place, {
    name: `places${findings.indexOf(finding)}`,
    shown: PLACES_SHOWN,
    label: (rest) => `Show ${plural(rest, "more place")}`,
  });
  const cost = [occurrences > 1 && `${formatCount(occurrences)} times`, wasteText(waste)].filter(Boolean).join(" · ");
  const card = el(
    "article",
    { class: spots.length > 0 ? "card finding placed" : "card finding", id: findingId(signature) },
    el("header", {}, badge(severity), el("h3", {}, title), el("span", "muted", cost)),
    ...explanation(
      finding,
      ...watches.map(watchBlock),
      spots.length > 0 ? list : watches.length === 0 && el("p", "muted", "It has no single place on the timeline."),
      more,
      textCommand && spots.some(({ round }) => round) && leftOut("The agent's words and the user's replies are"),
      textCommand && watches.some(({ filter }) => filter) && leftOut("The filter's words are"),
    ),
  );
  card.addEventListener("click", ({ target }) => {
    const isForSomethingElse = target instanceof Element && target.closest("button, code, .diff, blockquote");
    if (!isForSomethingElse && getSelection()?.isCollapsed !== false) timeline.revealFinding(finding);
  });
  return card;
}
