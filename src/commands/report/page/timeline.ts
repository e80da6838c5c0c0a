import type uPlot from "uplot";
import type { MarkAt, MarkKind, PlacedFinding, SessionDetail, Spot } from "../data.js";
import { recall, recallNumbers, remember, startStep } from "./address.js";
import { Clock } from "./clock.js";
import { ContextChart } from "./context.js";
import { button, el, legend, section } from "./dom.js";
import { followFingers, type Range } from "./gestures.js";
import { Inspector } from "./inspector.js";
import { AXIS_HEIGHT, laneChart } from "./lane-chart.js";
import { type Item, itemsOf, nearest, type Scene } from "./lanes.js";
import { copyable } from "./parts.js";
import { type Choice, Tracks } from "./tracks.js";

const MIN_SPAN_MS = 20;
const KEY: Record<MarkKind, string> = {
  prompt: "Prompt",
  answer: "Message",
  call: "Tool call",
  error: "Error",
  declined: "Declined",
  wait: "Wait",
  ask: "Waiting for the user",
  silence: "Silence",
  compaction: "Compaction",
  note: "Other",
};
const HINT = matchMedia("(pointer: coarse)").matches
  ? "Pinch to zoom, swipe to move, tap to inspect."
  : "Drag to zoom, click to inspect. Keys: ← → step, ↑ ↓ change lane, E next error, + − zoom, 0 shows all.";

/** The keys that it keeps in the address. */
export const NO_SELECTION = { mark: null, finding: null, spot: null, zoom: null, shown: null };

export class Timeline {
  readonly element: HTMLElement;
  readonly clock: Clock;
  readonly #session: SessionDetail;
  readonly #scene: Scene;
  readonly #whole: Range;
  readonly #plot: uPlot;
  readonly #context: ContextChart;
  readonly #tracks: Tracks;
  readonly #host = el("div", { class: "lanes", tabindex: "0", role: "application", "aria-label": `Timeline. ${HINT}` });
  readonly #inspector = new Inspector(HINT, (by) => this.#stepPlace(by));
  readonly #inView = el("span", "muted in-view");
  #choice: Choice | undefined;

  constructor(session: SessionDetail) {
    const { lanes, findings, time, textCommand } = session;
    const labelWidth = innerWidth > 860 ? 250 : 76;
    const clock = new Clock(lanes, time !== null);
    const scene = { rows: itemsOf(lanes, clock), highlights: [] };
    const whole = { min: clock.length * -0.015, max: clock.length * 1.015 };
    [this.#session, this.clock, this.#scene, this.#whole] = [session, clock, scene, whole];
    this.#context = new ContextChart(clock, labelWidth);
    this.#tracks = new Tracks(findings, scene.rows, (choice) => this.#showSpot(choice));
    this.#plot = laneChart(this.#host, { lanes, clock, scene, whole, labelWidth, onChange: () => this.#follow() });

    const kinds = new Set<string>(lanes.flatMap(({ marks }) => marks.map(([kind]) => kind)));
    const card = el(
      "div",
      "card",
      el("div", "toolbar", legend(Object.fromEntries(Object.entries(KEY).filter(([kind]) => kinds.has(kind))))),
      this.#tracks.element,
      this.#host,
      el("div", "toolbar", this.#inView, this.#controls()),
      this.#inspector.element,
      textCommand &&
        el(
          "div",
          "without-text",
          el("p", "muted", "For prompts, commands and output, add --include-text:"),
          copyable(textCommand),
        ),
      this.#context.element,
    );
    card.style.setProperty("--label-width", `${labelWidth}px`);
    this.element = section("Timeline", card);
    this.#host.addEventListener("keydown", (event) => this.#onKey(event));
    this.#plot.over.addEventListener("click", (event) => this.#onClick(event));
    followFingers(
      this.#plot.over,
      () => this.#range,
      (range) => this.#show(range),
    );
    this.#restore();
  }

  /** Shows all places of a finding, and selects the one that it describes. */
  revealFinding(finding: PlacedFinding): void {
    this.#reveal(
      finding.spots.map((spot) => this.#stretchOf(spot)),
      () => this.#choose({ finding, spot: finding.leadSpot }),
    );
  }

  revealSpot(choice: Choice): void {
    this.#goTo(() => this.#showSpot(choice));
  }

  revealMark([lane, mark]: MarkAt): void {
    const items = this.#scene.rows[lane]?.slice(mark, mark + 1) ?? [];
    this.#reveal(items, () => this.#select(items[0]));
  }

  revealLane(lane: number): void {
    const row = this.#scene.rows[lane] ?? [];
    this.#reveal(row, () => this.#select(row[0]));
  }

  get #range(): Range {
    const { min, max } = this.#plot.scales.x ?? {};
    return { min: min ?? this.#whole.min, max: max ?? this.#whole.max };
  }

  #controls(): HTMLElement {
    const control = (sign: string, label: string, act: () => void): HTMLElement =>
      button(sign, act, { "aria-label": label, title: label });
    return el(
      "div",
      "controls",
      control("«", "Earlier", () => this.#pan(-1)),
      control("‹", "Previous event", () => this.#step(-1)),
      control("›", "Next event", () => this.#step(1)),
      control("»", "Later", () => this.#pan(1)),
      control("−", "Zoom out", () => this.#zoom(2)),
      control("+", "Zoom in", () => this.#zoom(0.5)),
      control("All", "Show all", () => this.#show(this.#whole)),
    );
  }

  #restore(): void {
    const [min, max] = recallNumbers("zoom");
    const [lane = -1, mark = -1] = recallNumbers("mark");
    const [spot = -1] = recallNumbers("spot");
    const finding = this.#session.findings.find(({ signature }) => signature === recall("finding"));
    // The chart takes its first range, and its width, only after this has returned.
    queueMicrotask(() => {
      if (finding?.spots[spot]) this.#choose({ finding, spot });
      else this.#select(this.#scene.rows[lane]?.[mark]);
      if (min !== undefined && max !== undefined) this.#show({ min, max });
    });
  }

  #stretchOf({ at: [lane], times: [from, to] }: Spot): Scene["highlights"][number] {
    return { lane, from: this.clock.place(from), to: this.clock.place(to) };
  }

  #reveal(stretches: Scene["highlights"], select: () => void): void {
    if (stretches.length === 0) return;
    this.#goTo(() => {
      select();
      this.#fit(stretches);
    });
  }

  /** Coming here from another part of the page is a step that Back undoes. Moving within the timeline is not. */
  #goTo(show: () => void): void {
    startStep();
    show();
    this.element.scrollIntoView();
    this.#inspector.element.scrollIntoView({ block: "nearest" });
    this.#host.focus({ preventScroll: true });
  }

  #fit(stretches: Scene["highlights"]): void {
    const from = stretches.reduce((least, stretch) => Math.min(least, stretch.from), Infinity);
    const to = stretches.reduce((most, stretch) => Math.max(most, stretch.to), 0);
    const margin = Math.max((to - from) / 4, Math.min(this.clock.length / 4, 30_000));
    this.#show({ min: from - margin, max: to + margin });
  }

  #showSpot(choice: Choice): void {
    const spot = choice.finding.spots[choice.spot];
    if (!spot) return;
    this.#choose(choice);
    this.#fit([this.#stretchOf(spot)]);
  }

  #stepPlace(by: number): void {
    if (!this.#choice) return;
    const { finding, spot } = this.#choice;
    this.#showSpot({ finding, spot: (spot + by + finding.spots.length) % finding.spots.length });
  }

  /** Brings all that shares the chart's axis into line with it. */
  #follow(): void {
    const { min, max } = this.#range;
    const isWhole = max - min > this.#whole.max - this.#whole.min - 1;
    const [from, to] = [min, max].map((place) => this.clock.label(this.clock.timeAt(place)));
    this.#inView.textContent = from
      ? `${from} – ${to} UTC`
      : "This log records no times, so events are in their order.";
    this.#tracks.show({ min, max }, this.#plot.over.clientWidth, this.#choice);
    this.#context.show(this.#session.lanes[this.#scene.selected?.lane ?? 0], { min, max });
    remember({ zoom: isWhole ? null : `${Math.round(min)}_${Math.round(max)}` });
  }

  #show(wanted: Range): void {
    const { min, max } = this.#whole;
    const span = Math.min(max - min, Math.max(MIN_SPAN_MS, wanted.max - wanted.min));
    const start = Math.min(Math.max(min, wanted.min), max - span);
    this.#plot.setScale("x", { min: start, max: start + span });
  }

  #showAround(centre: number, span: number): void {
    this.#show({ min: centre - span / 2, max: centre + span / 2 });
  }

  /** Towards the selection, if that is in view. */
  #zoom(factor: number): void {
    const { min, max } = this.#range;
    const place = this.#scene.selected?.from ?? Number.NaN;
    this.#showAround(place >= min && place <= max ? place : (min + max) / 2, (max - min) * factor);
  }

  #pan(screens: number): void {
    const { min, max } = this.#range;
    this.#showAround((min + max) / 2 + screens * 0.9 * (max - min), max - min);
  }

  #choose(choice: Choice): void {
    const [lane = -1, mark = -1] = choice.finding.spots[choice.spot]?.at ?? [];
    this.#select(this.#scene.rows[lane]?.[mark], choice);
  }

  #select(item: Item | undefined, choice?: Choice): void {
    if (!item) return;
    const { min, max } = this.#range;
    this.#choice = choice;
    this.#scene.selected = item;
    this.#scene.highlights = choice?.finding.spots.map((spot) => this.#stretchOf(spot)) ?? [];
    this.#inspector.show(item, this.#session.lanes[item.lane], this.clock, choice);
    remember({
      mark: `${item.lane}_${item.index}`,
      finding: choice?.finding.signature ?? null,
      spot: choice?.spot ?? null,
    });
    this.#scrollTo(item.lane);
    if (item.to < min || item.from > max) this.#showAround(item.from, max - min);
    this.#plot.redraw(false);
    this.#follow();
  }

  /** Many lanes scroll inside their box. */
  #scrollTo(lane: number): void {
    const { scrollTop, clientHeight } = this.#host;
    const top = this.#plot.valToPos(lane, "y");
    if (top < scrollTop || top > scrollTop + clientHeight - AXIS_HEIGHT) this.#host.scrollTop = top - clientHeight / 2;
  }

  /** With nothing selected, it starts at the first mark in view. */
  #step(by: number): void {
    const { rows, selected } = this.#scene;
    const row = rows[selected?.lane ?? 0] ?? [];
    const { min } = this.#range;
    this.#select(selected ? row[selected.index + by] : row.find(({ from }) => from >= min));
  }

  #changeLane(by: number): void {
    const { rows, selected } = this.#scene;
    let lane = selected ? selected.lane + by : 0;
    while (rows[lane]?.length === 0) lane += by;
    this.#select(nearest(rows[lane] ?? [], selected?.from ?? 0));
  }

  #nextError(): void {
    const { rows, selected } = this.#scene;
    const stops = rows.flat().filter((item) => item.mark[0] === "error" || item === selected);
    this.#select(stops[selected ? (stops.indexOf(selected) + 1) % stops.length : 0]);
  }

  #onClick({ clientX, clientY }: MouseEvent): void {
    const { left, top, width } = this.#plot.over.getBoundingClientRect();
    const { min, max } = this.#range;
    const row = this.#scene.rows[Math.floor(this.#plot.posToVal(clientY - top, "y"))] ?? [];
    this.#select(nearest(row, this.#plot.posToVal(clientX - left, "x"), (max - min) / width));
  }

  #onKey(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      ArrowUp: () => this.#changeLane(-1),
      ArrowDown: () => this.#changeLane(1),
      e: () => this.#nextError(),
      E: () => this.#nextError(),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      "0": () => this.#show(this.#whole),
    };
    const act = actions[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }
}
