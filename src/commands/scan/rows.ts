import type { Cost } from "../../core/cost.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding } from "../../core/finding.js";
import type { Unreadable } from "../../core/session.js";
import { lacksCacheCounts } from "../../core/tokens.js";
import { type SessionSummary, summarize } from "../../diagnosis/summary.js";
import { parentIdOf, rootOf } from "../../sessions/relatives.js";
import { sumOf } from "../../util/tally.js";
import { type ErrorRow, type FindingRow, SCHEMA_VERSION, type SessionRow, type SubjectCells } from "./schema.js";

/** A count from a log may be any number, and an integer column takes only some. */
const whole = (count: number | null | undefined): number | null =>
  typeof count === "number" && Number.isSafeInteger(Math.round(count)) ? Math.round(count) : null;

function subjectOf(member: DiagnosedSession, summary: SessionSummary): SubjectCells & { path: string } {
  const { runtime, id, version, models, workspace, started_at } = summary;
  return {
    path: member.session.path,
    runtime,
    session_id: id,
    root_id: rootOf(member).session.id,
    agent_version: version,
    model: models[0] ?? member.facts.profile.model ?? null,
    workspace,
    started_at,
  };
}

export function sessionRow(member: DiagnosedSession, spend: Cost | null, findings: number): SessionRow {
  const summary = summarize(member);
  const { tokens, coverage } = summary;
  const cache = tokens && !lacksCacheCounts(tokens, member.facts.profile.cacheUnrecordedTokens) ? tokens : undefined;
  return {
    schema_version: SCHEMA_VERSION,
    type: "session",
    ...subjectOf(member, summary),
    parent_id: member.parent?.session.id ?? parentIdOf(member) ?? null,
    helper: summary.helper,
    ended_at: summary.ended_at,
    last_turn: summary.last_turn,
    turns: summary.turns,
    responses: summary.responses,
    tool_calls: sumOf(summary.tool_calls),
    tool_errors: summary.tool_errors,
    compactions: summary.compactions,
    input_tokens: whole(tokens?.input),
    output_tokens: whole(tokens?.output),
    cache_read_tokens: whole(cache?.cache_read),
    cache_write_tokens: whole(cache?.cache_write),
    billed_tokens: whole(spend?.tokens),
    billed_usd: spend?.usd ?? null,
    findings,
    records: coverage.records,
    bytes: coverage.bytes,
    unknown_records: sumOf(coverage.unknown_kinds),
    corrupt_lines: coverage.corrupt_count,
    not_recorded: coverage.not_recorded.join(" "),
  };
}

export function findingRow(finding: Finding, member: DiagnosedSession): FindingRow {
  const { signature, severity, category, title, description, evidence, waste } = finding;
  return {
    schema_version: SCHEMA_VERSION,
    type: "finding",
    ...subjectOf(member, summarize(member)),
    signature,
    severity,
    category,
    title,
    description,
    next_action: finding.nextAction,
    doctor_command: evidence.doctorCommand,
    occurred_at: evidence.places[0]?.time ?? null,
    occurrences: finding.occurrences,
    wasted_tokens: whole(waste.tokens),
    wasted_ms: whole(waste.wallMs),
    wasted_usd: waste.usd,
  };
}

export function errorRow({ path, error }: Unreadable): ErrorRow {
  return { schema_version: SCHEMA_VERSION, type: "error", path, error };
}
