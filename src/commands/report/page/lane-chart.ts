import type uPlot from "uplot";
import type { Lane } from "../data.js";
import { axis, chart } from "./chart.js";
import type { Clock } from "./clock.js";
import type { Range } from "./gestures.js";
import { drawLanes, type Scene } from "./lanes.js";
import { firstWords } from "./parts.js";

export const AXIS_HEIGHT = 30;
const MAX_LANES_HEIGHT = 6000;
const PIXELS_PER_LETTER = 7;
const SECONDS = [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 43_200, 86_400, 864_000];
const TIME_STEPS = [1, 10, 100, 500, ...SECONDS.map((seconds) => seconds * 1000)];

interface Options {
  lanes: readonly Lane[];
  clock: Clock;
  scene: Scene;
  whole: Range;
  labelWidth: number;
  /** The range in view or the width has changed. */
  onChange(): void;
}

/** The lanes, between their names and the clock. */
export function laneChart(host: HTMLElement, { lanes, clock, scene, whole, labelWidth, onChange }: Options): uPlot {
  const count = lanes.length;
  const laneHeight = Math.min(count === 1 ? 60 : count > 12 ? 20 : 38, MAX_LANES_HEIGHT / count);
  const times = axis({
    size: AXIS_HEIGHT,
    space: (_plot, _axis, _min, _max, width) => (width < 400 ? 40 : 80),
    incrs: TIME_STEPS,
    splits(plot, _axis, min, max, step) {
      const pixels = (clock.label(0, step).length + 1) * PIXELS_PER_LETTER;
      return clock.ticks(min, max, step, (pixels * (max - min)) / (plot.width - labelWidth));
    },
    values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => clock.label(clock.timeAt(tick), step)),
  });
  const names = axis({
    size: labelWidth,
    space: 1,
    grid: { show: false },
    splits: () => lanes.map((_, index) => index + 0.5),
    values: () => lanes.map(({ name }) => firstWords(name, Math.floor(labelWidth / PIXELS_PER_LETTER))),
  });
  const options: Omit<uPlot.Options, "width"> = {
    height: count * laneHeight + AXIS_HEIGHT + 8,
    scales: { x: { time: false }, y: { dir: -1, range: [0, count] } },
    axes: [times, names],
    series: [{}, { paths: () => null, points: { show: false } }],
    // Two quick taps are no wish to zoom out.
    cursor: { y: false, points: { show: false }, drag: { dist: 5 }, bind: { dblclick: () => null } },
    hooks: { draw: [(plot) => drawLanes(plot, scene, clock)], setScale: [onChange], setSize: [onChange] },
  };
  return chart(host, options, [
    [whole.min, whole.max],
    [0, count],
  ]);
}
