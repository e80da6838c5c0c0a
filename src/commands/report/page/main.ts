import type { Report } from "../data.js";
import { followAddress, recall, remember } from "./address.js";
import { discardCharts, redrawCharts } from "./chart.js";
import { button, el, fill } from "./dom.js";
import { fleetView } from "./fleet.js";
import { dateTime, embedded } from "./parts.js";
import { sessionView } from "./session.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const isDark = (): boolean => (recall("theme") || (system.matches ? "dark" : "light")) === "dark";

const themeSwitch = button("", () => {
  remember({ theme: isDark() ? "light" : "dark" });
  showTheme();
});

function showTheme(): void {
  document.body.classList.toggle("dark", isDark());
  themeSwitch.textContent = isDark() ? "Light theme" : "Dark theme";
  redrawCharts();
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
    themeSwitch,
  ),
  main,
  footer(report),
);
system.addEventListener("change", showTheme);
followAddress(() => {
  discardCharts();
  showTheme();
  fill(main, report.view === "session" ? sessionView(report, report.partial) : fleetView(report));
  document.title = `${document.querySelector("h1")?.textContent} · agent-doctor`;
});
