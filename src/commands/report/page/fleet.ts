import { formatBytes, formatCount, plural } from "../../../util/format.js";
import { detailId, type FleetLine, type FleetReport, type SessionDetail } from "../data.js";
import { recall, viewLink } from "./address.js";
import { causesSection } from "./causes.js";
import { type Child, el, section } from "./dom.js";
import {
  cleanVerdict,
  copyable,
  durationTile,
  embedded,
  factsOf,
  heading,
  percent,
  spendTile,
  sum,
  wasteTile,
} from "./parts.js";
import { sessionView } from "./session.js";
import { SessionTable } from "./session-table.js";
import { NO_SELECTION } from "./timeline.js";
import { trends } from "./trends.js";

function whatItHolds({ sessions, detailBytes }: FleetReport): string {
  const troubled = sessions.filter(({ findings }) => findings > 0);
  const held = troubled.filter(({ command }) => command === null).length;
  const which =
    held < troubled.length ? `${formatCount(held)} of the ${plural(troubled.length, "session")}` : "every session";
  return `This file holds the timeline of ${which} with findings: it takes the worst first, up to ${formatBytes(detailBytes)}.`;
}

function overview(report: FleetReport): Child[] {
  const { sessions, causes, severities } = report;
  const bySeverity = Object.entries(severities).flatMap(([level, count]) =>
    count ? `${formatCount(count)} ${level}` : [],
  );
  const troubled = sessions.filter(({ findings }) => findings > 0).length;
  const table = new SessionTable(report, `${whatItHolds(report)} Any other row gives the command for its own report.`);
  const worst = causes[0]?.severity;
  const verdict =
    troubled > 0 ? `${formatCount(troubled)} of ${plural(sessions.length, "session")} had problems` : causes[0]?.title;
  return [
    heading(
      verdict ?? cleanVerdict(report.partial),
      worst ?? "supported",
      [report.scope, ...new Set(sessions.map(({ agent }) => agent))],
      [
        ["Sessions", formatCount(sessions.length), `${percent(troubled / sessions.length)} with findings`],
        ["Findings", formatCount(sum(Object.values(severities))), bySeverity.join(", ") || "none"],
        spendTile(sessions),
        wasteTile(report.waste, causes.length > 0),
      ],
    ),
    causes.length > 0 && causesSection(report, (cause) => table.showCause(cause)),
    table.element,
    trends(sessions),
  ];
}

/** A session whose detail is not in the file. */
function outline(line: FleetLine, index: number, report: FleetReport): Child[] {
  const causes = report.causes.filter(({ sessions }) => sessions.includes(index));
  const rows = [...new Set(causes.map(({ title }) => title))].map((title) => el("li", {}, title));
  return [
    heading(
      line.findings > 0 ? plural(line.findings, "finding") : cleanVerdict(report.partial),
      line.severity ?? "supported",
      factsOf(line),
      [
        durationTile(line),
        ["Tool calls", formatCount(line.toolCalls), `${formatCount(line.toolErrors)} failed`],
        spendTile([line]),
        wasteTile({ tokens: line.wastedTokens, wallMs: null, usd: null }, line.findings > 0),
      ],
    ),
    rows.length > 0 && section("Findings", el("ul", "card finding", ...rows)),
    section(
      "Timeline",
      el("div", "card finding", el("p", {}, `${whatItHolds(report)} For this one, run:`), copyable(line.command ?? "")),
    ),
  ];
}

export function fleetView(report: FleetReport): Child[] {
  const index = report.sessions.findIndex(({ ref }) => ref === recall("session"));
  const line = report.sessions[index];
  if (!line) return overview(report);
  const toTable = (): void => document.getElementById("sessions")?.scrollIntoView();
  return [
    el("nav", {}, viewLink({ session: null, ...NO_SELECTION }, "← All sessions", toTable)),
    ...(line.command === null
      ? sessionView(embedded<SessionDetail>(detailId(index)), report.partial)
      : outline(line, index, report)),
  ];
}
