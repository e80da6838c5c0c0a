import { plural } from "../../../util/format.js";
import type { PlacedFinding } from "../data.js";
import { button, el, fill } from "./dom.js";
import type { Range } from "./gestures.js";
import type { Item } from "./lanes.js";
import { isOpen, setOpen } from "./lists.js";

const TRACKS_SHOWN = 6;
/** Places that lie nearer than this share a pin. */
const PIN_PIXELS = 34;

/** A finding, and the index of one of its spots. */
export interface Choice {
  finding: PlacedFinding;
  spot: number;
}

/** Above the lanes and on their axis: a row for each finding, with a numbered pin wherever it happened. */
export class Tracks {
  readonly element = el("div", "tracks");
  readonly #findings: PlacedFinding[];
  readonly #rows: readonly Item[][];
  readonly #choose: (choice: Choice) => void;

  constructor(findings: readonly PlacedFinding[], rows: readonly Item[][], choose: (choice: Choice) => void) {
    this.#findings = findings.filter(({ spots }) => spots.length > 0);
    this.#rows = rows;
    this.#choose = choose;
  }

  /** `width` is that of the axis, in pixels. */
  show(range: Range, width: number, chosen: Choice | undefined): void {
    const limit = isOpen("tracks") ? Infinity : TRACKS_SHOWN;
    const shown = this.#findings.filter((finding, index) => index < limit || finding === chosen?.finding);
    const rest = this.#findings.length - shown.length;
    const showAll = (): void => {
      setOpen("tracks");
      this.show(range, width, chosen);
    };
    const tracks = shown.map((finding) => {
      const { title, severity, spots } = finding;
      const strip = el("div", "strip", ...this.#pins(finding, range, width, chosen));
      const count = spots.length > 1 && el("strong", {}, `${plural(spots.length, "place")}: `);
      strip.style.width = `${width}px`;
      return el("div", `track ${severity}`, el("span", { class: "name", title }, count, title), strip);
    });
    const hadFocus = this.element.contains(document.activeElement);
    fill(this.element, [...tracks, rest > 0 && button(`Show ${plural(rest, "more finding")}`, showAll, "link")]);
    if (hadFocus) this.element.querySelector<HTMLElement>("[aria-current=true]")?.focus({ preventScroll: true });
  }

  #pins(finding: PlacedFinding, { min, max }: Range, width: number, chosen: Choice | undefined): HTMLElement[] {
    const groups: { x: number; first: number; last: number }[] = [];
    finding.spots.forEach(({ at: [lane, mark] }, spot) => {
      const item = this.#rows[lane]?.[mark];
      if (!item || item.to < min || item.from > max) return;
      const x = (width * Math.max(0, item.from - min)) / (max - min);
      const group = groups.at(-1);
      if (group && x - group.x < PIN_PIXELS) group.last = spot;
      else groups.push({ x, first: spot, last: spot });
    });
    return groups.map(({ x, first, last }) => {
      const numbers = first === last ? `${first + 1}` : `${first + 1}–${last + 1}`;
      const pin = button(numbers, () => this.#choose({ finding, spot: first }), {
        class: "pin",
        "aria-label": `${finding.title}: ${numbers} of ${finding.spots.length}`,
        "aria-current": String(chosen?.finding === finding && chosen.spot >= first && chosen.spot <= last),
      });
      pin.style.left = `${x}px`;
      return pin;
    });
  }
}
