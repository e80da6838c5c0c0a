import { formatCount, formatDuration } from "../../../util/format.js";
import type { SessionDetail } from "../data.js";
import type { Clock } from "./clock.js";
import { button, type Child, el } from "./dom.js";
import type { Item } from "./lanes.js";
import { badge } from "./parts.js";
import type { Choice } from "./tracks.js";

/** What the box under the timeline says of the selection. */

export function aboutMark({ mark, lane }: Item, { lanes }: SessionDetail, clock: Clock): Child[] {
  const [kind, start, duration, entry, label, text] = mark;
  const time = clock.label(start);
  const facts = [
    lanes[lane]?.name,
    `entry ${entry}`,
    time && `${time} UTC`,
    time && duration && formatDuration(duration),
  ];
  return [
    el("i", kind),
    el("strong", {}, label),
    el("span", "muted", facts.filter(Boolean).join(" · ")),
    text && el("pre", { tabindex: "0" }, text),
  ];
}

export function aboutChoice({ finding, spot }: Choice, choose: (choice: Choice) => void): HTMLElement {
  const { severity, title, spots } = finding;
  const step = (label: string, by: number): HTMLElement =>
    button(label, () => choose({ finding, spot: (spot + by + spots.length) % spots.length }), "link");
  const several = spots.length > 1;
  return el(
    "p",
    "places",
    badge(severity),
    el("span", {}, title, several && `, ${formatCount(spot + 1)} of ${formatCount(spots.length)}`),
    several && step("Previous place", -1),
    several && step("Next place", 1),
  );
}
