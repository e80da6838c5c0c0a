import { agentNamed } from "../agents/registry.js";
import type { Counts, Coverage, Topic } from "../core/coverage.js";
import type { Tokens } from "../core/event.js";
import type { DiagnosedSession } from "../core/facts.js";
import { modelsIn } from "../core/ledger.js";
import { unreadLinks } from "../sessions/relatives.js";
import { workingFolderOf } from "../sessions/workspace.js";
import { totalTokens } from "../spend/billed.js";
import { groupBy } from "../util/collections.js";
import { isoTime } from "../util/format.js";
import { addTo, countsOf, newTally, sumOf } from "../util/tally.js";

/** A session's own figures, without its children's. */
export interface SessionSummary {
  id: string;
  ref: string;
  runtime: string;
  version: string | null;
  workspace: string | null;
  models: string[];
  started_at: string | null;
  ended_at: string | null;
  /** The parent's ref, if it was read too. */
  parent: string | null;
  /** The agent started it for its own purposes. */
  helper: boolean;
  children: string[];
  turns: number;
  responses: number;
  compactions: number;
  tool_calls: Counts;
  tool_errors: number;
  tokens: Tokens | null;
  /** How its last turn ended: completed, failed, cancelled, abandoned, or open if the log stops inside it. */
  last_turn: string | null;
  coverage: Coverage;
}

export function summarize(member: DiagnosedSession): SessionSummary {
  const { session, facts, parent, helper, children } = member;
  const { profile, health, coverage } = facts;
  return {
    id: session.id,
    ref: session.ref,
    runtime: session.runtime,
    version: profile.version ?? null,
    workspace: workingFolderOf(member) ?? null,
    models: modelsIn(profile.ledger),
    started_at: isoTime(profile.startedAt),
    ended_at: isoTime(profile.endedAt),
    parent: parent?.session.ref ?? null,
    helper,
    children: children.filter((child) => !child.helper).map((child) => child.session.ref),
    turns: profile.runs,
    responses: profile.responses,
    compactions: profile.compactions,
    tool_calls: health.tool_calls,
    tool_errors: Object.values(health.tool_errors).reduce((sum, classes) => sum + sumOf(classes), 0),
    tokens: coverage.not_recorded.includes("tokens") ? null : profile.tokens,
    last_turn: facts.lastRun?.outcome ?? null,
    coverage,
  };
}

interface RuntimeTotals {
  runtime: string;
  title: string;
  sessions: number;
  /** For each topic, how many of the sessions do not record it. */
  not_recorded: Partial<Record<Topic, number>>;
}

export interface Totals {
  /** Children included. */
  sessions: number;
  children: number;
  /** Subagents that a log names and whose own logs were not found. Their work is in no figure. */
  missing_subagents: number;
  records: number;
  bytes: number;
  unknown_records: number;
  corrupt_lines: number;
  /** A response that a fork has copied counts once. */
  tokens: Tokens | null;
  runtimes: RuntimeTotals[];
}

function runtimeTotals(runtime: string, members: readonly DiagnosedSession[]): RuntimeTotals {
  const topics = newTally();
  for (const { facts } of members) for (const topic of facts.coverage.not_recorded) addTo(topics, topic);
  return { runtime, title: agentNamed(runtime).title, sessions: members.length, not_recorded: countsOf(topics) };
}

/** The tokens take a search for copies, which a reader that does not show them can spare. */
export function totalsOf(members: readonly DiagnosedSession[], { withTokens = true } = {}): Totals {
  const counts = { sessions: members.length, children: 0, records: 0, bytes: 0, unknown_records: 0, corrupt_lines: 0 };
  for (const { session, facts, parent } of members) {
    if (parent) counts.children++;
    if (session.stream !== undefined && !session.inDatabase) continue; // Its lines are counted with its parent's.
    const { coverage } = facts;
    counts.records += coverage.records;
    counts.bytes += coverage.bytes;
    counts.unknown_records += sumOf(coverage.unknown_kinds);
    counts.corrupt_lines += coverage.corrupt_count;
  }
  const byRuntime = groupBy(members, ({ session }) => session.runtime);
  const runtimes = [...byRuntime].map(([runtime, own]) => runtimeTotals(runtime, own));
  const missing_subagents = members.flatMap(unreadLinks).length;
  return { ...counts, missing_subagents, tokens: withTokens ? totalTokens(members) : null, runtimes };
}
