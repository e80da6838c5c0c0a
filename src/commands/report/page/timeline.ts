import type uPlot from "uplot";
import { formatDuration } from "../../../util/format.js";
import type { Lane, SessionReport } from "../data.js";
import { axis, chart } from "./chart.js";
import { Clock, floorIndex } from "./clock.js";
import { ContextChart } from "./context.js";
import { button, el, fill, legend, section } from "./dom.js";
import { drawLanes, type Item, itemsOf, type Scene } from "./lanes.js";

const LABEL_WIDTH = 84;
const AXIS_HEIGHT = 30;
const MAX_LANES_HEIGHT = 6000;
const MIN_SPAN_MS = 20;
const TIME_STEPS = [
  1,
  10,
  100,
  500,
  ...[1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 14_400, 86_400, 864_000].map((s) => s * 1000),
];
const KEY = {
  prompt: "Prompt",
  answer: "Message",
  call: "Tool call",
  error: "Error",
  wait: "Wait",
  compaction: "Compaction",
};
const HINT = "Drag to zoom, click to inspect. Keys: ← → step, ↑ ↓ change lane, E next error, + − zoom, 0 shows all.";

export class Timeline {
  readonly element: HTMLElement;
  readonly #lanes: readonly Lane[];
  readonly #clock: Clock;
  readonly #scene: Scene;
  readonly #plot: uPlot;
  readonly #context: ContextChart;
  readonly #host = el("div", { class: "lanes", tabindex: "0", role: "application", "aria-label": `Timeline. ${HINT}` });
  readonly #detail = el("div", { class: "detail", role: "status" }, el("span", "muted", HINT));

  constructor(report: SessionReport) {
    this.#lanes = report.lanes;
    this.#clock = new Clock(report);
    this.#scene = { rows: itemsOf(report.lanes, this.#clock) };
    this.#context = new ContextChart(this.#clock, LABEL_WIDTH);
    this.#plot = this.#createPlot();
    const controls = el(
      "div",
      "controls",
      button("‹", () => this.#step(-1), { "aria-label": "Previous event" }),
      button("›", () => this.#step(1), { "aria-label": "Next event" }),
      button("−", () => this.#zoom(2), { "aria-label": "Zoom out" }),
      button("+", () => this.#zoom(0.5), { "aria-label": "Zoom in" }),
      button("Show all", () => this.#zoom(Infinity)),
    );
    const untimed = !report.timed && el("p", "muted", "This log records no times, so events are shown in their order.");
    const toolbar = el("div", "toolbar", legend(KEY), controls);
    this.element = section(
      "Timeline",
      el("div", "card", toolbar, this.#host, untimed, this.#detail, this.#context.element),
    );
    this.#host.addEventListener("keydown", (event) => this.#onKey(event));
    this.#plot.over.addEventListener("click", (event) => this.#onClick(event));
  }

  /** Goes to some entries of a session, or without any to the whole of it. */
  reveal(ref: string, first: number | null = null, last: number | null = null): void {
    const lane = Math.max(
      0,
      this.#lanes.findIndex((one) => one.ref === ref),
    );
    const row = this.#scene.rows[lane] ?? [];
    const inside = row.filter(({ mark }) => mark[3] >= (first ?? 0) && mark[3] <= (last ?? Infinity));
    // A result is part of its call's mark, which has an earlier entry.
    const before = row.findLast(({ mark }) => mark[3] < (first ?? 0)) ?? row[0];
    const items = inside.length > 0 ? inside : before ? [before] : [];
    const [start] = items;
    if (start) {
      const to = items.reduce((latest, item) => Math.max(latest, item.to), 0);
      const margin = Math.max((to - start.from) / 2, Math.min(this.#clock.length / 4, 30_000));
      this.#scene.highlight = { lane, from: start.from, to };
      this.#show(start.from - margin, to + margin);
      this.#select((first !== null && items.find(({ mark }) => mark[0] === "error")) || start, false);
    }
    this.element.scrollIntoView();
    this.#host.focus({ preventScroll: true });
  }

  get #whole(): [number, number] {
    return [this.#clock.length * -0.015, this.#clock.length * 1.015];
  }

  #createPlot(): uPlot {
    const count = this.#lanes.length;
    const laneHeight = Math.min(count === 1 ? 60 : count > 12 ? 20 : 38, MAX_LANES_HEIGHT / count);
    const times = axis({
      size: AXIS_HEIGHT,
      space: (_plot, _axis, _min, _max, width) => (width < 400 ? 70 : 110),
      incrs: TIME_STEPS,
      values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => this.#clock.label(tick, step)),
    });
    const names = axis({
      size: LABEL_WIDTH,
      space: 1,
      grid: { show: false },
      splits: () => this.#lanes.map((_, index) => index + 0.5),
      values: () => this.#lanes.map(({ name }) => name),
    });
    const options: Omit<uPlot.Options, "width"> = {
      height: count * laneHeight + AXIS_HEIGHT + 8,
      scales: { x: { time: false }, y: { dir: -1, range: [0, count] } },
      axes: [times, names],
      series: [{}, { paths: () => null, points: { show: false } }],
      cursor: { y: false, points: { show: false }, drag: { dist: 5 } },
      hooks: {
        draw: [(plot) => drawLanes(plot, this.#scene, this.#clock)],
        setScale: [(plot) => this.#showContext(plot)],
      },
    };
    return chart(this.#host, options, [this.#whole, [0, count]]);
  }

  #showContext(plot: uPlot): void {
    const { min = 0, max = 1 } = plot.scales.x ?? {};
    this.#context.show(this.#lanes[this.#scene.selected?.lane ?? 0], { min, max });
  }

  #show(from: number, to: number): void {
    const [min, max] = this.#whole;
    const span = Math.min(max - min, Math.max(MIN_SPAN_MS, to - from));
    const start = Math.min(Math.max(min, from), max - span);
    this.#plot.setScale("x", { min: start, max: start + span });
  }

  #zoom(factor: number): void {
    const { min = 0, max = 1 } = this.#plot.scales.x ?? {};
    const centre = this.#scene.selected?.from ?? (min + max) / 2;
    this.#show(centre - ((max - min) * factor) / 2, centre + ((max - min) * factor) / 2);
  }

  #select(item: Item | undefined, follow = true): void {
    if (!item) return;
    const [kind, , duration, entry, label, text] = item.mark;
    const { min = 0, max = 1 } = this.#plot.scales.x ?? {};
    const time = this.#clock.label(item.from);
    const facts = [
      this.#lanes[item.lane]?.name,
      `entry ${entry}`,
      time && `${time} UTC`,
      time && duration && formatDuration(duration),
    ];
    this.#scene.selected = item;
    this.#scrollTo(item.lane);
    fill(this.#detail, [
      el("i", kind),
      el("strong", {}, label),
      el("span", "muted", facts.filter(Boolean).join(" · ")),
      text && el("pre", { tabindex: "0" }, text),
    ]);
    if (follow && (item.from < min || item.from > max)) this.#zoom(1);
    this.#plot.redraw(false);
    this.#showContext(this.#plot);
  }

  /** Many lanes scroll inside their box. */
  #scrollTo(lane: number): void {
    const { scrollTop, clientHeight } = this.#host;
    const top = this.#plot.valToPos(lane, "y");
    if (top < scrollTop || top > scrollTop + clientHeight - AXIS_HEIGHT) this.#host.scrollTop = top - clientHeight / 2;
  }

  #nearest(lane: number, place: number): Item | undefined {
    const row = this.#scene.rows[lane] ?? [];
    const index = floorIndex(row.length, (at) => row[at]?.from ?? 0, place);
    const distance = ({ from, to }: Item): number => Math.max(0, from - place, place - to);
    return row.slice(index, index + 2).sort((a, b) => distance(a) - distance(b))[0];
  }

  #step(by: number): void {
    const { rows, selected } = this.#scene;
    const row = rows[selected?.lane ?? 0] ?? [];
    this.#select(row[selected ? row.indexOf(selected) + by : 0]);
  }

  #changeLane(by: number): void {
    const { rows, selected } = this.#scene;
    let lane = selected ? selected.lane + by : 0;
    while (rows[lane]?.length === 0) lane += by;
    this.#select(this.#nearest(lane, selected?.from ?? 0));
  }

  #nextError(): void {
    const { rows, selected } = this.#scene;
    const stops = rows.flat().filter((item) => item.mark[0] === "error" || item === selected);
    this.#select(stops[selected ? (stops.indexOf(selected) + 1) % stops.length : 0]);
  }

  #onClick({ clientX, clientY }: MouseEvent): void {
    const { left, top } = this.#plot.over.getBoundingClientRect();
    const lane = Math.floor(this.#plot.posToVal(clientY - top, "y"));
    this.#select(this.#nearest(lane, this.#plot.posToVal(clientX - left, "x")));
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
      "0": () => this.#zoom(Infinity),
    };
    const act = actions[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }
}
