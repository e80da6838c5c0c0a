import type { Report } from "../data.js";
import { redrawCharts } from "./chart.js";
import { button, el } from "./dom.js";
import { fleetView } from "./fleet.js";
import { dateTime } from "./parts.js";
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
  const text = report.view === "session" && report.withText ? "excerpts of the conversation" : "no conversation text";
  const origin = `Written by ${report.generator} on ${dateTime(report.createdAt)} UTC. It holds ${text}.`;
  return el("footer", "muted", ...[...report.coverage, origin].map((line) => el("p", {}, line)));
}

const report: Report = JSON.parse(document.getElementById("data")?.textContent ?? "");
document.body.append(
  el(
    "header",
    "toolbar top",
    el("span", {}, el("strong", {}, "agent-doctor"), el("span", "muted", " report")),
    themeSwitch(),
  ),
  el("main", {}, ...(report.view === "session" ? sessionView(report) : fleetView(report))),
  footer(report),
);
document.title = `${document.querySelector("h1")?.textContent} · agent-doctor`;
