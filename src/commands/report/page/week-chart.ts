import uPlot from "uplot";
import { DAY_MS, isoTime } from "../../../util/format.js";
import type { RemedyLine } from "../data.js";
import { axis, chart, color } from "./chart.js";
import { el, legend } from "./dom.js";
import { countsOf, ENOUGH_TURNS, type Group, hasEnoughTurns, perHundred } from "./rates.js";

const WEEK_MS = 7 * DAY_MS;
/** Weeks are counted from the first Monday of 1970. */
const FIRST_MONDAY = 4 * DAY_MS;
const WEEKS_BETWEEN_TICKS = [1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 26, 52, 104, 520, 5200];
const HINT = "Each bar is a week, named by its Monday. A week without a bar had no work.";

const numberOf = (week: string): number => Math.round((Date.parse(week) - FIRST_MONDAY) / WEEK_MS);
const mondayOf = (number: number): string => isoTime(number * WEEK_MS + FIRST_MONDAY)?.slice(0, 10) ?? "";
const describe = (week: Group): string => `Week of ${week.key}: ${perHundred(week)} per 100 turns (${countsOf(week)})`;

function drawRemedies(plot: uPlot, remedies: readonly RemedyLine[]): void {
  const { ctx, bbox } = plot;
  ctx.fillStyle = color("good")();
  for (const { week } of remedies) {
    const x = Math.round(plot.valToPos(numberOf(week), "x", true));
    ctx.fillRect(x - uPlot.pxRatio, bbox.top, 2 * uPlot.pxRatio, bbox.height);
    ctx.fillRect(x, bbox.top, 9 * uPlot.pxRatio, 7 * uPlot.pxRatio);
  }
}

/** `weeks` are in order of time. */
export function weekChart(weeks: readonly Group[], remedies: readonly RemedyLine[]): HTMLElement {
  const byNumber = new Map(weeks.map((week) => [numberOf(week.key), week]));
  // A bar is as wide as the gap to the next point, so each week is followed by the next.
  const numbers = [...new Set([...byNumber.keys()].flatMap((number) => [number, number + 1]))];
  const trusted = weeks.filter((week) => hasEnoughTurns(week) && week.troubles > 0);
  // A week of a few turns may have any rate, and is cut off at the top so that it does not flatten the others.
  const highest = (trusted.length > 0 ? trusted : weeks).reduce(
    (most, week) => Math.max(most, week.troubles_per_100_turns ?? 0),
    1,
  );
  const heights = (isTrusted: boolean): (number | null)[] =>
    numbers.map((number) => {
      const week = byNumber.get(number);
      const isDrawn = week && week.turns > 0 && hasEnoughTurns(week) === isTrusted;
      // A week without trouble is a sliver, to tell it from one without work.
      return isDrawn ? Math.max(highest / 60, week.troubles_per_100_turns ?? 0) : null;
    });
  const paths = uPlot.paths.bars?.({ size: [0.75, 48, 2] });
  const bars = (tone: string): uPlot.Series => ({ fill: color(tone), width: 0, paths, points: { show: false } });
  const host = el("div", { role: "img", "aria-label": "Troubles per 100 turns by week, as in the table of weeks" });
  const caption = el("p", "muted", HINT);
  const showWeek = ({ cursor }: uPlot): void => {
    const week = byNumber.get(numbers[cursor.idx ?? -1] ?? Number.NaN);
    caption.textContent = week ? describe(week) : HINT;
  };
  const ticks = axis({
    size: 30,
    space: 80,
    incrs: WEEKS_BETWEEN_TICKS,
    grid: { show: false },
    values: (_plot, all) => all.map(mondayOf),
  });
  chart(
    host,
    {
      height: 170,
      padding: [8, 36, 0, 0],
      scales: {
        x: { time: false, range: (_plot, min, max) => [min - 0.6, max - 0.4] },
        y: { range: () => [0, highest * 1.15] },
      },
      axes: [ticks, axis({ size: 44 })],
      series: [{}, bars("error"), bars("answer")],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      hooks: { setCursor: [showWeek], draw: [(plot) => drawRemedies(plot, remedies)] },
    },
    [numbers, heights(true), heights(false)],
  );
  const key = legend({
    error: `${ENOUGH_TURNS} turns or more`,
    answer: "Fewer turns (cut off at the top)",
    ...(remedies.length > 0 && { worked: "A remedy was applied" }),
  });
  return el("div", "card", el("div", "toolbar", el("h3", {}, "Troubles per 100 turns, by week"), key), host, caption);
}
