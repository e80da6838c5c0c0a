import type { Topic } from "../../core/coverage.js";
import { byCost, type Finding, SEVERITIES, sumWaste } from "../../core/finding.js";
import { droppedNotes } from "../../terminal/coverage.js";
import { describeWaste, findingLines } from "../../terminal/finding.js";
import { wrap } from "../../terminal/layout.js";
import { createStyle, type Style } from "../../terminal/style.js";
import { groupBy } from "../../util/collections.js";
import { abbreviateHome, formatBytes, formatCount, plural } from "../../util/format.js";
import { lockLines } from "../lock/text.js";
import type { Diagnosis } from "./run.js";

const UNREADABLE_SHOWN = 5;
/** The gaps in a log that can hide a problem. */
const BLIND_SPOTS: Partial<Record<Topic, string>> = {
  tool_calls: "tool calls",
  prompts: "prompts",
  tokens: "token use",
  provider_errors: "provider errors",
  retries: "retries",
  hook_failures: "failed hooks",
};

/** Findings of one check and one agent share an entry, however many sessions they are in. */
function entriesOf(findings: readonly Finding[]): Finding[][] {
  const entries = groupBy(findings, (finding) =>
    [
      finding.runbook,
      finding.category,
      finding.title,
      finding.runtime,
      finding.evidence.places.length === 0 ? finding.signature : "",
    ].join("\0"),
  );
  return [...entries.values()];
}

function verdict({ findings, totals, baseline }: Diagnosis, entries: Finding[][], style: Style): string[] {
  const sessions = plural(totals.sessions, "session");
  if (entries.length === 0) {
    if (totals.sessions === 0) return [style.bold("No sessions to diagnose.")];
    return [style.bold(style.green(`No ${baseline.hidden > 0 ? "new " : ""}problems found in ${sessions}.`))];
  }
  const affected = new Set(findings.flatMap(({ evidence }) => evidence.sessionRefs)).size;
  const bySeverity = SEVERITIES.toReversed().flatMap((severity) => {
    const count = entries.filter(([first]) => first?.severity === severity).length;
    return count > 0 ? `${count} ${severity}` : [];
  });
  const where =
    affected === 0
      ? ""
      : affected === totals.sessions
        ? ` in ${sessions}`
        : ` in ${formatCount(affected)} of ${sessions}`;
  const costs = entries.map((entry) => ({ title: entry[0]?.title, waste: sumWaste(entry.map(({ waste }) => waste)) }));
  const [costliest] = costs.sort((a, b) => byCost(a.waste, b.waste));
  const cost = entries.length > 1 && costliest ? describeWaste(costliest.waste) : "";
  return [
    style.bold(`${plural(entries.length, "problem")}${where}: ${bySeverity.join(", ")}.`),
    ...(cost ? wrap(`Costliest: ${costliest?.title} (${cost}).`, style.width) : []),
  ];
}

function describeScope({ scope, examples }: Diagnosis, style: Style): string {
  const since =
    scope.since === null
      ? ""
      : `, since ${scope.since}${/^[\d.]+ ?[a-z]/i.test(scope.since) && !/ago$/.test(scope.since) ? " ago" : ""}`;
  if (examples) return "the bundled examples";
  if (scope.kind === "selected") return "as selected";
  if (scope.kind === "latest") return "the latest, as none is recent";
  if (scope.kind === "workspace")
    return `${abbreviateHome(scope.workspace ?? "", style.home)}${since} (--all reads every session)`;
  return `every workspace${since}${scope.kind === "recent" ? ", as none is from this one" : ""}`;
}

function footer(diagnosis: Diagnosis, style: Style): string[] {
  const { totals, baseline, dropped } = diagnosis;
  const unreadable = [...diagnosis.unreadable, ...(diagnosis.unreadable_side_files ?? [])];
  const agents = totals.runtimes.map(({ title, sessions }) => `${formatCount(sessions)} ${title}`).join(", ");
  const size = `${plural(totals.records, "record")}, ${formatBytes(totals.bytes)}`;
  const unknown = totals.unknown_records > 0 ? `; ${formatCount(totals.unknown_records)} of unknown kind` : "";
  const blindSpots = totals.runtimes.flatMap(({ title, sessions, not_recorded }) => {
    const topics = Object.entries(not_recorded).flatMap(([topic, count]) => {
      const name = BLIND_SPOTS[topic as Topic];
      return name ? `${name}${count < sessions ? ` (${plural(count, "session")})` : ""}` : [];
    });
    return topics.length > 0 ? `${title} did not record ${topics.join(", ")}.` : [];
  });
  const read =
    totals.sessions > 0
      ? `Read ${agents} (${size}${unknown}): ${describeScope(diagnosis, style)}.`
      : `Scope: ${describeScope(diagnosis, style)}.`;
  const notes = [
    ...(baseline.hidden > 0 ? [`The baseline hides ${plural(baseline.hidden, "known finding")}.`] : []),
    ...(baseline.written ? [`Wrote the baseline ${abbreviateHome(baseline.written, style.home)}.`] : []),
    ...unreadable
      .slice(0, UNREADABLE_SHOWN)
      .map(({ path, error }) => `Not read: ${abbreviateHome(path, style.home)}: ${error}`),
    ...(unreadable.length > UNREADABLE_SHOWN
      ? [`${unreadable.length - UNREADABLE_SHOWN} more were not read; --json lists them.`]
      : []),
  ];
  return [
    ...notes.flatMap((note) => wrap(note, style.width)),
    ...wrap([read, ...blindSpots, ...droppedNotes(dropped)].join(" "), style.width).map(style.dim),
  ];
}

/** What was read and what was not, as one line without colour. */
export function closingNotes(diagnosis: Diagnosis): string {
  return footer(diagnosis, createStyle({ color: false, width: Infinity, home: "" }))
    .join(" ")
    .replace(/\s+/g, " ");
}

function lookedIn({ roots }: Diagnosis, style: Style): string {
  return `Looked in ${roots.map((root) => abbreviateHome(root, style.home)).join(", ")}.`;
}

export function renderDiagnosis(diagnosis: Diagnosis, style: Style): string[] {
  const entries = entriesOf(diagnosis.findings);
  const preface = `${style.bold("No agent logs were found on this machine.")} ${lookedIn(diagnosis, style)}`;
  const sections = [
    diagnosis.examples
      ? [
          ...wrap(preface, style.width),
          style.yellow("What follows is a diagnosis of bundled EXAMPLE sessions, not of yours."),
        ]
      : [],
    [
      ...verdict(diagnosis, entries, style),
      ...(diagnosis.totals.sessions === 0 ? wrap(lookedIn(diagnosis, style), style.width) : []),
    ],
    ...entries.map((entry) => findingLines(entry, style)),
    ...diagnosis.locks.map((report) => lockLines(report, style)),
    footer(diagnosis, style),
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}
