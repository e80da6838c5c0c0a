import { agentNamed } from "../../agents/registry.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { byCost, type Finding, severityRank, sumWaste } from "../../core/finding.js";
import type { Unreadable } from "../../core/session.js";
import type { Spend } from "../../diagnosis/spend.js";
import { summarize, totalsOf } from "../../diagnosis/summary.js";
import { withDescendants } from "../../sessions/relatives.js";
import { abbreviateHome, formatBytes, plural } from "../../util/format.js";
import { sumOf } from "../../util/tally.js";
import type { Cause, FleetReport, Lane, Report, SessionLine } from "./data.js";
import { timelineOf } from "./timeline.js";

const EXAMPLES_PER_CAUSE = 3;
const UNREADABLE_SHOWN = 10;
/** The topics that the page shows something of. */
const SHOWN_TOPICS = ["tokens", "cache", "timestamps", "provider_errors", "retries", "hook_failures"] as const;

export interface Context {
  spends: ReadonlyMap<DiagnosedSession, Spend>;
  home: string;
}

function lineOf(head: DiagnosedSession, members: readonly DiagnosedSession[], { spends, home }: Context): SessionLine {
  const { ref, id, runtime, version, models, workspace } = summarize(head);
  const { startedAt, endedAt, model } = head.facts.profile;
  const summaries = members.map(summarize);
  const spent = members.flatMap((member) => spends.get(member) ?? []);
  const { tokens, usd } = sumWaste(spent.map((spend) => ({ ...spend, wallMs: null })));
  return {
    ref,
    id,
    agent: agentNamed(runtime).title,
    version,
    model: models[0] ?? model ?? null,
    workspace: workspace && abbreviateHome(workspace, home),
    startedAt,
    durationMs: startedAt === null || endedAt === null || isUntimed(head) ? null : endedAt - startedAt,
    toolCalls: summaries.reduce((sum, { tool_calls }) => sum + sumOf(tool_calls), 0),
    toolErrors: summaries.reduce((sum, { tool_errors }) => sum + tool_errors, 0),
    tokens,
    usd,
  };
}

export const isUntimed = ({ facts }: DiagnosedSession): boolean => facts.coverage.not_recorded.includes("timestamps");

/** A lane for the root and for each descendant. */
export function lanesOf(root: DiagnosedSession, context: Context, withText: boolean): Lane[] {
  const counts = { Delegate: 0, Helper: 0 };
  const startOf = ({ facts }: DiagnosedSession): number => facts.profile.startedAt ?? root.facts.profile.startedAt ?? 0;
  const visit = (member: DiagnosedSession, depth: number): Lane[] => {
    const role = member.helper ? "Helper" : "Delegate";
    const lane: Lane = {
      ...lineOf(member, [member], context),
      name: depth === 0 ? "Main" : `${role} ${++counts[role]}`,
      depth,
      lastTurn: member.facts.lastRun?.outcome ?? null,
      ...timelineOf(member.session, { start: startOf(member), timed: !isUntimed(member), withText }),
    };
    const children = member.children.toSorted((a, b) => startOf(a) - startOf(b));
    return [lane, ...children.flatMap((child) => visit(child, depth + 1))];
  };
  return visit(root, 0);
}

function causeOf(findings: Finding[], rootsOf: (finding: Finding) => number[]): Cause[] {
  const [worst] = findings.toSorted((a, b) => severityRank(b.severity) - severityRank(a.severity));
  if (!worst) return [];
  const examples = findings
    .toSorted((a, b) => byCost(a.waste, b.waste))
    .slice(0, EXAMPLES_PER_CAUSE)
    .map((finding) => ({ ...finding, evidence: { ...finding.evidence, sessionRefs: [], places: [] } }));
  const cause = {
    title: worst.title,
    category: worst.category,
    severity: worst.severity,
    occurrences: findings.reduce((sum, { occurrences }) => sum + occurrences, 0),
    waste: sumWaste(findings.map(({ waste }) => waste)),
    examples,
    findings: findings.length,
    sessions: [...new Set(findings.flatMap(rootsOf))],
  };
  return [cause];
}

export function fleetOf(
  roots: readonly DiagnosedSession[],
  findings: readonly Finding[],
  context: Context,
): Pick<FleetReport, "causes" | "sessions"> {
  const rootByRef = new Map<string, number>();
  const sessions = roots.map((root, index) => {
    const family = withDescendants(root);
    for (const { session } of family) rootByRef.set(session.ref, index);
    return { ...lineOf(root, family, context), findings: 0 };
  });
  const rootsOf = ({ evidence }: Finding): number[] => evidence.sessionRefs.flatMap((ref) => rootByRef.get(ref) ?? []);
  const byCheck = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = `${finding.category} ${finding.title}`;
    const group = byCheck.get(key) ?? [];
    byCheck.set(key, group);
    group.push(finding);
    for (const line of new Set(rootsOf(finding).map((index) => sessions[index]))) if (line) line.findings++;
  }
  // Causes are ranked by tokens, since many models have no known price.
  const byWaste = ({ waste: a }: Cause, { waste: b }: Cause): number =>
    byCost({ ...a, usd: null }, { ...b, usd: null });
  return { sessions, causes: [...byCheck.values()].flatMap((group) => causeOf(group, rootsOf)).sort(byWaste) };
}

export function coverageOf(
  members: readonly DiagnosedSession[],
  unreadable: readonly Unreadable[],
  home: string,
): Pick<Report, "coverage" | "partial"> {
  const { records, bytes, sessions, unknown_records, corrupt_lines, runtimes } = totalsOf(members);
  const failures = [...unreadable, ...members.flatMap(({ facts }) => facts.coverage.unreadable)];
  const gaps = runtimes.flatMap(({ title, not_recorded }) => {
    const topics = SHOWN_TOPICS.filter((topic) => not_recorded[topic]).map((topic) => topic.replace("_", " "));
    return topics.length > 0 ? `Not recorded by ${title}, or by some of its versions: ${topics.join(", ")}.` : [];
  });
  const coverage = [
    `Read ${plural(records, "record")} (${formatBytes(bytes)}) in ${plural(sessions, "log")}.`,
    ...(unknown_records > 0 ? [`Not understood: ${plural(unknown_records, "record")}.`] : []),
    ...(corrupt_lines > 0 ? [`Skipped ${plural(corrupt_lines, "corrupt line")}.`] : []),
    ...gaps,
    ...failures
      .slice(0, UNREADABLE_SHOWN)
      .map(({ path, error }) => `Could not read ${abbreviateHome(path, home)}: ${error}.`),
    ...(failures.length > UNREADABLE_SHOWN ? [`In all, ${plural(failures.length, "file")} could not be read.`] : []),
  ];
  return { coverage, partial: failures.length + corrupt_lines > 0 };
}
