import uPlot from "uplot";
import { groupBy } from "../../../util/collections.js";
import { DAY_MS, formatCount, formatTokens, isoTime, plural } from "../../../util/format.js";
import type { FleetLine } from "../data.js";
import { axis, chart, color, fromZero, WHOLE_STEPS } from "./chart.js";
import { type Child, el, legend, meter, section, table } from "./dom.js";
import { percent, sum, UNKNOWN } from "./parts.js";

const GROUPS_SHOWN = 12;

const troubled = (lines: readonly FleetLine[]): number => lines.filter(({ findings }) => findings > 0).length;
const dateOf = (day: number): string => isoTime(day * DAY_MS)?.slice(0, 10) ?? "";

/** In order, and each followed by the next day, since a bar is as wide as the gap to the next. */
function withQuietDays(busy: [number, FleetLine[]][]): [number, FleetLine[]][] {
  const days = new Map(busy);
  for (const [day] of busy) days.set(day + 1, days.get(day + 1) ?? []);
  return [...days].sort(([a], [b]) => a - b);
}

function byDay(lines: readonly FleetLine[]): HTMLElement {
  const dated = lines.filter(({ startedAt }) => startedAt !== null);
  const days = withQuietDays([...groupBy(dated, ({ startedAt }) => Math.floor((startedAt ?? 0) / DAY_MS))]);
  const describe = ([day, group]: [number, FleetLine[]]): string =>
    `${dateOf(day)}: ${plural(group.length, "session")}, ${formatCount(troubled(group))} with findings`;
  const host = el("div", {
    role: "img",
    "aria-label": days
      .filter(([, group]) => group.length > 0)
      .slice(-31)
      .map(describe)
      .join(". "),
  });
  const undated = lines.length - dated.length;
  const note = `By the day of their start, in UTC.${undated > 0 ? ` ${plural(undated, "session")} without a date.` : ""}`;
  const caption = el("p", "muted", note);
  const paths = uPlot.paths.bars?.({ size: [0.75, 48, 2] });
  const bars = (tone: string): uPlot.Series => ({ fill: color(tone), width: 0, paths, points: { show: false } });
  const showDay = ({ cursor }: uPlot): void => {
    const day = days[cursor.idx ?? -1];
    caption.textContent = day ? describe(day) : note;
  };
  chart(
    host,
    {
      height: 180,
      scales: {
        x: { time: false, range: (_plot, min, max) => [min - 0.7 - (max - min) / 100, max - 0.3 + (max - min) / 100] },
        y: fromZero,
      },
      axes: [
        axis({
          size: 30,
          space: 50,
          incrs: WHOLE_STEPS,
          grid: { show: false },
          values: (_plot, ticks) => ticks.map((day) => dateOf(day).slice(5)),
        }),
        axis({ size: 44, incrs: WHOLE_STEPS }),
      ],
      series: [{}, bars("cached"), bars("error")],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      hooks: { setCursor: [showDay] },
    },
    [days.map(([day]) => day), days.map(([, group]) => group.length), days.map(([, group]) => troubled(group))],
  );
  const key = legend({ error: "With findings", cached: "Without" });
  return el("div", "card", el("div", "toolbar", el("h3", {}, "Sessions by day"), key), host, caption);
}

function breakdown(name: string, lines: readonly FleetLine[], keyOf: (line: FleetLine) => string): HTMLElement {
  const groups = [...groupBy(lines, keyOf)].sort(([, a], [, b]) => b.length - a.length);
  const rest = groups.splice(GROUPS_SHOWN);
  if (rest.length > 0) groups.push([plural(rest.length, "other"), rest.flatMap(([, group]) => group)]);
  const rows = groups.map(([key, group]): Child[] => {
    const share = troubled(group) / group.length;
    const tokens = group.flatMap((line) => line.tokens ?? []);
    const rate = el("span", "rate", meter(share, "error"), percent(share));
    return [key, formatCount(group.length), rate, tokens.length > 0 ? formatTokens(sum(tokens)) : UNKNOWN];
  });
  return table([name, ">Sessions", "With findings", ">Tokens"], rows);
}

export function trends(lines: readonly FleetLine[]): HTMLElement {
  const models = breakdown("Model", lines, ({ model }) => model ?? "not recorded");
  const versions = breakdown("Agent version", lines, ({ agent, version }) => `${agent} ${version ?? "(not recorded)"}`);
  return section("Trends", byDay(lines), el("div", "pair", models, versions));
}
