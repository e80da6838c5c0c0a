import uPlot from "uplot";
import { formatCount, formatTokens } from "../../../util/format.js";
import type { Lane, Request } from "../data.js";
import { axis, chart, color, fromZero, WHOLE_STEPS } from "./chart.js";
import type { Clock } from "./clock.js";
import { el, legend } from "./dom.js";
import { percent, sum } from "./parts.js";

const MAX_BAR_WIDTH = 14;
/** When more requests are in view, only the largest of each group is drawn. */
const MAX_BARS = 500;

interface Bar {
  request: Request;
  index: number;
  place: number;
}

const sizeOf = ([, uncached, written = 0, read = 0]: Request): number => uncached + written + read;
const readOf = ([, , , read = 0]: Request): number => read;

function describeCache(requests: readonly Request[]): string {
  const counted = requests.filter(([, , , read]) => read !== undefined);
  if (counted.length === 0) return "cache use not recorded";
  return `${percent(sum(counted.map(readOf)) / (sum(counted.map(sizeOf)) || 1))} read from cache`;
}

/** Each request's prompt as a stacked bar, under the timeline and on its axis. */
export class ContextChart {
  readonly element: HTMLElement;
  readonly #plot: uPlot;
  readonly #caption = el("p", "muted");
  readonly #clock: Clock;
  #lane: Lane | undefined;
  #bars: Bar[] = [];

  constructor(clock: Clock, labelWidth: number) {
    const host = el("div", { role: "img", "aria-label": "The size of each request's prompt" });
    const key = legend({ cached: "Read from cache", written: "Written to cache", uncached: "Not cached" });
    this.element = el(
      "div",
      "context",
      el("div", "toolbar", el("h3", {}, "Context per request"), key),
      host,
      this.#caption,
    );
    this.#clock = clock;
    const paths = uPlot.paths.bars?.({ size: [0.9, MAX_BAR_WIDTH, 4] });
    const bars = (tone: string): uPlot.Series => ({ fill: color(tone), width: 0, paths, points: { show: false } });
    this.#plot = chart(
      host,
      {
        height: 130,
        padding: [8, 16, 8, 0],
        scales: { x: { time: false, auto: false, range: (_plot, min, max) => [min, max] }, y: fromZero },
        axes: [
          { show: false },
          axis({ size: labelWidth, incrs: WHOLE_STEPS, space: 22, values: (_plot, ticks) => ticks.map(formatTokens) }),
        ],
        series: [{}, bars("uncached"), bars("written"), bars("cached")],
        cursor: { y: false, drag: { x: false }, points: { show: false }, bind: { dblclick: () => null } },
        hooks: { setCursor: [({ cursor }) => this.#describe(cursor.idx ?? -1)] },
      },
      [[], [], [], []],
    );
  }

  show(lane: Lane | undefined, range: { min: number; max: number }): void {
    if (!lane) return;
    const slots = new Map<number, Bar>();
    lane.requests.forEach((request, index) => {
      const place = this.#clock.place(request[0]);
      if (place < range.min || place > range.max) return;
      const slot = Math.floor((MAX_BARS * (place - range.min)) / (range.max - range.min));
      const rival = slots.get(slot);
      if (!rival || sizeOf(request) > sizeOf(rival.request)) slots.set(slot, { request, index, place });
    });
    this.#lane = lane;
    this.#plot.root.hidden = lane.requests.length === 0;
    this.#bars = [...slots.values()];
    const column = (figure: (request: Request) => number): number[] => this.#bars.map(({ request }) => figure(request));
    const places = this.#bars.map(({ place }) => place);
    const stacks = [column(sizeOf), column(([, , written = 0, read = 0]) => written + read), column(readOf)];
    this.#plot.setData([places, ...stacks], false);
    this.#plot.setScale("x", range);
    this.#describe(-1);
  }

  #describe(index: number): void {
    if (!this.#lane) return;
    const { name, requests } = this.#lane;
    const chosen = this.#bars[index];
    const shown = chosen ? [chosen.request] : requests;
    const sizes = shown.map(sizeOf);
    const peak = formatCount(sizes.reduce((a, b) => Math.max(a, b), 0));
    const cached = describeCache(shown);
    this.#caption.textContent = chosen
      ? `${name}, request ${formatCount(chosen.index + 1)}: ${peak} tokens, ${cached}`
      : requests.length === 0
        ? `${name}: no token counts are recorded`
        : `${name}: the largest prompt had ${peak} tokens; in all, ${cached}`;
  }
}
