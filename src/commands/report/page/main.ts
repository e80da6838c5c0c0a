import type { Report } from "../data.js";
import { followAddress } from "./address.js";
import { discardCharts, redrawCharts } from "./chart.js";
import { button, el, fill } from "./dom.js";
import { fleetView } from "./fleet.js";
import { dateTime, embedded } from "./parts.js";
import { sessionView } from "./session.js";

function themeSwitch(): HTMLElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { classList } = document.body;
  const setDark = (dark: boolean): void => {
    classList.toggle("dark", dark);
    control.textContent = dark ? "Light theme" : "Dark theme";
    redrawCharts();
  };
  const control = button("", () => setDark(!classList.contains("dark")));
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
  return control;
}

function footer(report: Report): HTMLElement {
  const text = report.withText ? "excerpts of the conversation" : "no conversation text; --include-text adds excerpts";
  const origin = `Written by ${report.generator} on ${dateTime(report.createdAt)} UTC. It holds ${text}.`;
  return el("footer", "muted", ...[...report.coverage, origin].map((line) => el("p", {}, line)));
}

const report = embedded<Report>("data");
const main = el("main");
document.body.append(
  el(
    "header",
    "toolbar top",
    el("span", {}, el("strong", {}, "agent-doctor"), el("span", "muted", " report")),
    themeSwitch(),
  ),
  main,
  footer(report),
);
followAddress(() => {
  discardCharts();
  fill(main, report.view === "session" ? sessionView(report, report.partial) : fleetView(report));
  document.title = `${document.querySelector("h1")?.textContent} · agent-doctor`;
});
