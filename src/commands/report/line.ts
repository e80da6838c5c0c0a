import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { summarize } from "../../diagnosis/summary.js";
import type { RatesOf } from "../../prices/rates.js";
import { spendOf } from "../../spend/billed.js";
import type { Billed } from "../../spend/sums.js";
import { abbreviateHome } from "../../util/format.js";
import { sumOf } from "../../util/tally.js";
import type { SessionLine } from "./data.js";

/** What is the same for all sessions of a report. */
export interface Context {
  env: Environment;
  withText: boolean;
  billed: Billed;
  ratesOf: RatesOf;
}

export const isUntimed = ({ facts }: DiagnosedSession): boolean => facts.coverage.not_recorded.includes("timestamps");

/** `head` gives the names and times, and `members` the counts. */
export function lineOf(head: DiagnosedSession, members: readonly DiagnosedSession[], context: Context): SessionLine {
  const { env, withText, billed, ratesOf } = context;
  const { ref, id, runtime, version, models, workspace } = summarize(head);
  const { startedAt, endedAt, model, title } = head.facts.profile;
  const { tokens = null, usd = null, priced_usd } = spendOf(members, billed, ratesOf) ?? {};
  return {
    ref,
    id,
    title: (withText && title) || null,
    agent: agentNamed(runtime).title,
    version,
    model: models[0] ?? model ?? null,
    workspace: workspace && abbreviateHome(workspace, env.home),
    startedAt,
    durationMs: startedAt === null || endedAt === null || isUntimed(head) ? null : Math.max(0, endedAt - startedAt),
    toolCalls: members.reduce((sum, { facts }) => sum + sumOf(facts.health.tool_calls), 0),
    toolErrors: members.reduce((sum, { facts }) => sum + facts.failedCalls, 0),
    tokens,
    usd,
    priced_usd,
  };
}
