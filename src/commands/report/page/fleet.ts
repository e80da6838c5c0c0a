import { bySeverity, countBySeverity, needsAction } from "../../../core/finding.js";
import { formatBytes, formatCount, plural } from "../../../util/format.js";
import { detailId, type FleetLine, type FleetReport, type SessionDetail } from "../data.js";
import { recall, viewLink } from "./address.js";
import { causesSection } from "./causes.js";
import { type Child, el, section } from "./dom.js";
import { Filter } from "./filter.js";
import { cleanVerdict, copyable, durationTile, embedded, factsOf, heading, spendTile, wasteTile } from "./parts.js";
import { cellsOf, countsOf, perHundred, rateOf } from "./rates.js";
import { sessionView } from "./session.js";
import { SessionTable } from "./session-table.js";
import { NO_SELECTION } from "./timeline.js";
import { trendsSection } from "./trends.js";

function whatItHolds({ sessions, detailBytes }: FleetReport): string {
  const troubled = sessions.filter(({ findings }) => findings > 0);
  const held = troubled.filter(({ command }) => command === null).length;
  const which =
    held < troubled.length ? `${formatCount(held)} of the ${plural(troubled.length, "session")}` : "every session";
  return `This file holds the timeline of ${which} with findings: it takes the worst first, up to ${formatBytes(detailBytes)}.`;
}

/** It counts the causes that need action, as the digest does. */
function verdictOf({ causes, sessions, partial }: FleetReport): string {
  const urgent = causes.filter(needsAction);
  if (causes.length === 0) return cleanVerdict(partial);
  if (urgent.length === 0) return `Nothing needs action${partial ? " in what could be read" : ""}`;
  const affected = new Set(urgent.flatMap(({ rows }) => rows)).size;
  const where = affected > 0 ? ` in ${formatCount(affected)} of ${plural(sessions.length, "session")}` : "";
  return plural(urgent.length, "problem") + where;
}

function overview(report: FleetReport): Child[] {
  const { sessions, causes } = report;
  const severities = Object.entries(countBySeverity(causes)).flatMap(([level, count]) =>
    count ? `${formatCount(count)} ${level}` : [],
  );
  const rate = rateOf(cellsOf(sessions));
  const filter = new Filter(report);
  const [worst] = causes.filter(needsAction).sort(bySeverity);
  return [
    heading(
      verdictOf(report),
      worst?.severity ?? "supported",
      [report.scope, ...new Set(sessions.map(({ agent }) => agent))],
      [
        ["Causes", formatCount(causes.length), severities.join(", ") || "none"],
        ["Troubles per 100 turns", perHundred(rate), countsOf(rate)],
        spendTile(sessions),
        wasteTile(report.waste, causes.length > 0),
      ],
    ),
    filter.element,
    trendsSection(report, filter),
    causes.length > 0 && causesSection(report, filter),
    new SessionTable(filter, `${whatItHolds(report)} Any other row gives the command for its own report.`).element,
  ];
}

/** A session whose detail is not in the file. */
function outline(line: FleetLine, index: number, report: FleetReport): Child[] {
  const causes = report.causes.filter(({ rows }) => rows.includes(index));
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
  return [
    el("nav", {}, viewLink({ session: null, at: "sessions", ...NO_SELECTION }, "← All sessions")),
    ...(line.command === null
      ? sessionView(embedded<SessionDetail>(detailId(index)), report.partial)
      : outline(line, index, report)),
  ];
}
