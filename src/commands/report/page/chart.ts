import uPlot from "uplot";

const FONT = "12px Inter, system-ui, sans-serif";
const charts = new Map<uPlot, ResizeObserver>();

/** A colour of the current theme. Charts ask on each draw, so that they follow a change. */
export const color = (name: string) => (): string =>
  getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

export function axis(more: uPlot.Axis): uPlot.Axis {
  return {
    stroke: color("muted"),
    font: FONT,
    grid: { stroke: color("line"), width: 1 },
    ticks: { show: false },
    ...more,
  };
}

/** A chart that is as wide as its host. */
export function chart(host: HTMLElement, options: Omit<uPlot.Options, "width">, data: uPlot.AlignedData): uPlot {
  const plot = new uPlot({ width: 600, legend: { show: false }, padding: [8, 16, 0, 0], ...options }, data, host);
  const observer = new ResizeObserver(() => plot.setSize({ width: host.clientWidth, height: options.height }));
  observer.observe(host);
  charts.set(plot, observer);
  return plot;
}

export function redrawCharts(): void {
  for (const plot of charts.keys()) plot.redraw(false, true);
}

export function discardCharts(): void {
  for (const [plot, observer] of charts) {
    observer.disconnect();
    plot.destroy();
  }
  charts.clear();
}

export const fromZero: uPlot.Scale = { range: (_plot, _min, max) => [0, (max || 1) * 1.08] };

/** Whole steps only: there is no half of a token. */
export const WHOLE_STEPS = Array.from({ length: 13 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
