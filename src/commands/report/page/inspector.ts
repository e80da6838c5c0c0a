import { formatCount, formatDuration } from "../../../util/format.js";
import type { CallText, Lane } from "../data.js";
import type { Clock } from "./clock.js";
import { button, type Child, el, fill } from "./dom.js";
import type { Item } from "./lanes.js";
import { badge } from "./parts.js";
import type { Choice } from "./tracks.js";

/** So much of what led to an error stays in view above it. */
const PIXELS_ABOVE_ERROR = 40;

const labelled = (label: string, ...text: Child[]): Child[] => [
  el("p", "label", label),
  el("pre", { tabindex: "0" }, ...text),
];

function callParts(input: string, [isCommand, output, errorLine]: CallText): Child[] {
  const lines = output?.split(/(?<=\n)/) ?? [];
  const marked =
    errorLine === undefined
      ? [output]
      : [lines.slice(0, errorLine).join(""), el("mark", {}, lines[errorLine]), lines.slice(errorLine + 1).join("")];
  return [...labelled(isCommand ? "Command" : "Input", input), ...(output ? labelled("Output", ...marked) : [])];
}

/** The box under the timeline, which tells of the selection. Its buttons are never drawn anew, so they keep the focus. */
export class Inspector {
  readonly element: HTMLElement;
  readonly #steps: HTMLElement;
  readonly #finding = el("span", "places");
  readonly #mark: HTMLElement;
  readonly #choiceRow: HTMLElement;

  /** `step` goes to the next or the previous place of the chosen finding. */
  constructor(hint: string, step: (by: number) => void) {
    this.#steps = el(
      "span",
      "places",
      button("Previous place", () => step(-1), "link"),
      button("Next place", () => step(1), "link"),
    );
    this.#choiceRow = el("p", { class: "toolbar", hidden: "" }, this.#finding, this.#steps);
    this.#mark = el("div", {}, el("span", "muted", hint));
    this.element = el("div", { class: "detail", role: "status" }, this.#choiceRow, this.#mark);
  }

  show({ mark }: Item, lane: Lane | undefined, clock: Clock, choice: Choice | undefined): void {
    const [kind, start, duration, entry, label, text, call] = mark;
    const time = clock.label(start);
    const facts = [lane?.name, `entry ${entry}`, time && `${time} UTC`, time && duration && formatDuration(duration)];
    this.#choiceRow.hidden = !choice;
    if (choice) this.#showChoice(choice);
    fill(this.#mark, [
      el("i", kind),
      el("strong", {}, label),
      el("span", "muted", facts.filter(Boolean).join(" · ")),
      ...(call ? callParts(text ?? "", call) : [text && el("pre", { tabindex: "0" }, text)]),
    ]);
    const error = this.#mark.querySelector("mark");
    error?.parentElement?.scrollTo(0, error.offsetTop - PIXELS_ABOVE_ERROR);
  }

  #showChoice({ finding: { severity, title, spots }, spot }: Choice): void {
    this.#steps.hidden = spots.length === 1;
    const count = spots.length > 1 && `, ${formatCount(spot + 1)} of ${formatCount(spots.length)}`;
    fill(this.#finding, [badge(severity), el("span", {}, title, count)]);
  }
}
