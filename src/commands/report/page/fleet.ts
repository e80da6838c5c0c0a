import { formatCount, plural } from "../../../util/format.js";
import type { Cause, FleetReport } from "../data.js";
import { button, type Child, el, meter, section } from "./dom.js";
import { badge, cleanVerdict, explanation, heading, percent, spendTile, sum, wasteText, wasteTile } from "./parts.js";
import { SessionTable } from "./session-table.js";
import { trends } from "./trends.js";

const CAUSES_SHOWN = 10;

function causeRow(cause: Cause, mostTokens: number, showSessions: () => void): HTMLElement {
  const { severity, title, waste, examples, sessions } = cause;
  const summary = el(
    "summary",
    {},
    badge(severity),
    el("strong", {}, title),
    el("span", "muted", plural(sessions.length, "session")),
    meter((waste.tokens ?? 0) / (mostTokens || 1), severity),
    el("span", "muted figure", wasteText(waste) || "no waste measured"),
  );
  const rest =
    cause.findings > examples.length && `The costliest ${examples.length} of ${plural(cause.findings, "finding")}.`;
  return el(
    "details",
    "cause",
    summary,
    ...examples.map((finding) => el("div", "example", ...explanation(finding))),
    el("p", "places example", button("List its sessions", showSessions, "link"), rest && el("span", "muted", rest)),
  );
}

function causeList(causes: readonly Cause[], table: SessionTable): HTMLElement {
  const mostTokens = causes[0]?.waste.tokens ?? 0;
  const rows = causes.map((cause, index) => causeRow(cause, mostTokens, () => table.showCause(index)));
  const list = el("div", "card rows", ...rows.slice(0, CAUSES_SHOWN));
  const more = button(`Show ${plural(rows.length - CAUSES_SHOWN, "more cause")}`, () => {
    list.append(...rows.slice(CAUSES_SHOWN));
    rows[CAUSES_SHOWN]?.querySelector("summary")?.focus();
    more.remove();
  });
  return section("Causes by waste", list, rows.length > CAUSES_SHOWN && more);
}

export function fleetView(report: FleetReport): Child[] {
  const { sessions, causes } = report;
  const troubled = sessions.filter(({ findings }) => findings > 0).length;
  const table = new SessionTable(report);
  const worst = ["high", "medium", "low"].find((level) => causes.some(({ severity }) => severity === level));
  const verdict = `${formatCount(troubled)} of ${plural(sessions.length, "session")} had problems`;
  return [
    heading(
      worst ? verdict : cleanVerdict(report),
      worst ?? "supported",
      [report.scope, ...new Set(sessions.map(({ agent }) => agent))],
      [
        ["Sessions", formatCount(sessions.length), `${percent(troubled / sessions.length)} with findings`],
        ["Findings", formatCount(sum(causes.map(({ findings }) => findings))), `of ${plural(causes.length, "cause")}`],
        spendTile(sessions),
        wasteTile(report.waste, causes.length > 0),
      ],
    ),
    causes.length > 0 && causeList(causes, table),
    trends(sessions),
    table.element,
  ];
}
