import uPlot from "uplot";
import { formatDuration } from "../../../util/format.js";
import type { Lane, Mark, MarkKind } from "../data.js";
import { color } from "./chart.js";
import type { Clock } from "./clock.js";

/** A mark at its place on the axis. */
export interface Item {
  mark: Mark;
  lane: number;
  /** Within its lane. */
  index: number;
  from: number;
  to: number;
}

type LaneRange = Pick<Item, "lane" | "from" | "to">;

export interface Scene {
  rows: Item[][];
  /** What the chosen finding is about. */
  highlights: LaneRange[];
  selected?: Item;
}

/** In the order of drawing, so that an error is never covered: each kind's share of a lane's height, and least width. */
const SHAPES: Record<MarkKind, [height: number, width: number]> = {
  silence: [0.12, 4],
  wait: [0.3, 4],
  ask: [0.3, 4],
  answer: [0.24, 4],
  call: [0.5, 4],
  declined: [0.5, 4],
  note: [0.5, 4],
  prompt: [0.76, 2],
  compaction: [0.76, 4],
  error: [0.5, 4],
};

export function itemsOf(lanes: readonly Lane[], clock: Clock): Item[][] {
  return lanes.map(({ marks }, lane) =>
    marks.map((mark, index) => ({ mark, lane, index, from: clock.place(mark[1]), to: clock.place(mark[1] + mark[2]) })),
  );
}

/** The mark nearest to a place. Of several that cover it, the shortest, which the others would hide. */
export function nearest(row: readonly Item[], place: number, placesPerPixel = 0): Item | undefined {
  let best: { item: Item; distance: number; length: number } | undefined;
  for (const item of row) {
    const length = Math.max(item.to - item.from, SHAPES[item.mark[0]][1] * placesPerPixel);
    const distance = Math.max(0, item.from - place, place - item.from - length);
    const isOnTop = best && (length < best.length || (length === best.length && best.item.mark[0] !== "error"));
    if (!best || distance < best.distance || (distance === best.distance && isOnTop)) best = { item, distance, length };
  }
  return best?.item;
}

function painter(plot: uPlot, lanes: number) {
  const { ctx, bbox } = plot;
  const laneHeight = bbox.height / lanes;
  const x = (place: number): number => plot.valToPos(place, "x", true);
  const box = (
    { lane, from, to }: LaneRange,
    share: number,
    width: number,
    margin = 0,
  ): [number, number, number, number] => {
    const extra = margin * uPlot.pxRatio;
    const top = bbox.top + (lane + (1 - share) / 2) * laneHeight;
    const length = Math.max(width * uPlot.pxRatio, x(to) - x(from) - uPlot.pxRatio);
    return [x(from) - extra, top - extra, length + 2 * extra, share * laneHeight + 2 * extra];
  };
  return { ctx, bbox, laneHeight, x, box };
}

function drawPauses(plot: uPlot, clock: Clock): void {
  const { ctx, bbox, x } = painter(plot, 1);
  ctx.textAlign = "center";
  ctx.textBaseline = "top";
  ctx.font = `${10 * uPlot.pxRatio}px system-ui, sans-serif`;
  for (const { from, to, ms } of clock.pauses) {
    ctx.fillStyle = color("line")();
    ctx.fillRect(x(from), bbox.top, x(to) - x(from), bbox.height);
    ctx.fillStyle = color("muted")();
    if (x(to) - x(from) > 20 * uPlot.pxRatio) ctx.fillText(formatDuration(ms), x((from + to) / 2), bbox.top + 2);
  }
}

export function drawLanes(plot: uPlot, { rows, highlights, selected }: Scene, clock: Clock): void {
  const { ctx, bbox, laneHeight, box } = painter(plot, rows.length);
  const { min = 0, max = 0 } = plot.scales.x ?? {};
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  drawPauses(plot, clock);
  ctx.fillStyle = color("line")();
  for (const lane of rows.keys()) ctx.fillRect(bbox.left, bbox.top + (lane + 0.5) * laneHeight, bbox.width, 1);
  ctx.fillStyle = color("highlight")();
  for (const highlight of highlights) ctx.fillRect(...box(highlight, 1, 4, 6));
  for (const [kind, [share, width]] of Object.entries(SHAPES)) {
    ctx.fillStyle = color(kind)();
    for (const row of rows) {
      let paintedTo = -Infinity;
      for (const item of row) {
        if (item.mark[0] !== kind || item.to < min || item.from > max) continue;
        const shape = box(item, share, width);
        // Where many fall on one pixel, one is enough.
        if (shape[0] + shape[2] < paintedTo + 1) continue;
        paintedTo = shape[0] + shape[2];
        ctx.fillRect(...shape);
      }
    }
  }
  ctx.strokeStyle = color("text")();
  ctx.lineWidth = 1.5 * uPlot.pxRatio;
  if (selected) ctx.strokeRect(...box(selected, ...SHAPES[selected.mark[0]], 2));
  ctx.restore();
}
