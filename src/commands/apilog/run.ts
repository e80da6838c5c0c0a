import type { Settlement, Validation } from "../../agents/registry.js";
import { collectorOf, type Handlers, sinkFor } from "../../core/collector.js";
import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import type { ApiHealth } from "../../core/facts.js";
import { apiHealthFold } from "../../figures/api-health.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";
import { readSession } from "../../sessions/read.js";
import { Latest } from "../../util/latest.js";
import { type ApiListing, apiListingFold, type CallFilter, MAX_ROWS } from "./listing.js";

const EMPTY_CAVEAT = "Old logs record some responses as empty that were not: check with --recompute.";
const QUOTA_CAVEAT = "Old logs cannot tell a spent quota from a rate limit, so quota may be too low.";

export interface ApiLogOptions extends CallFilter {
  selector: string;
}

export interface ApiLog extends SessionHeader, Omit<ApiListing, "totals"> {
  /** Null for an agent that does not record how a group of attempts ended. */
  settlements: { records: Settlement[]; total: number; truncated: boolean } | null;
  totals: ApiListing["totals"] & Pick<ApiHealth, "calls" | "empties" | "errors" | "avg_latency_ms">;
  /** The last transcript entries after which the model answered with nothing, and no attempt was logged. */
  empty_response_entries: number[];
  coverage: Coverage;
}

export interface ApiLogHealth
  extends SessionHeader,
    Pick<ApiHealth, "attempts" | "recorded_empty" | "errors_by_class"> {
  retry_storm_groups: number | null;
  unsettled_groups: number | null;
  recorded_empty_caveat?: string;
  errors_by_class_quota_caveat?: string;
  coverage: Coverage;
}

export type ApiLogValidation = SessionHeader & Validation & { api_log_path: string };

/** Feeds the folds from the agent's log of attempts where it has one, and else from its transcript. */
async function readAttempts(
  env: Environment,
  selector: string,
  folds: { on: Handlers }[],
  settlements?: Latest<Settlement>,
): Promise<{ subject: SessionHeader; coverage: Coverage; fromOwnLog: boolean }> {
  const { session, subject, inspection } = await inspectSession(selector, env);
  const attempt = sinkFor(folds);
  const settlement = (one: Settlement): void => settlements?.add(one);
  if (inspection) return { subject, ...inspection.attempts(session, env, { attempt, settlement }) };
  return { subject, coverage: readSession(session, attempt), fromOwnLog: false };
}

export async function apilog(env: Environment, options: ApiLogOptions): Promise<ApiLog> {
  const [listingFold, healthFold] = [apiListingFold(options), collectorOf(apiHealthFold)];
  const settlements = new Latest<Settlement>(MAX_ROWS);
  const unlogged = new Latest<number>(MAX_ROWS);
  const on: Handlers = { empty_response: ({ at }) => unlogged.add(at.entry) };
  const folds = [listingFold, healthFold, { on }];
  const { subject, coverage, fromOwnLog } = await readAttempts(env, options.selector, folds, settlements);
  const listing = listingFold.finish();
  const { calls, empties, errors, avg_latency_ms } = healthFold.finish();
  const { total } = settlements;
  return {
    ...subject,
    ...listing,
    settlements: fromOwnLog ? { records: settlements.last(), total, truncated: total > MAX_ROWS } : null,
    totals: { calls, empties, errors, ...listing.totals, avg_latency_ms: avg_latency_ms ?? (fromOwnLog ? 0 : null) },
    empty_response_entries: unlogged.last(),
    coverage,
  };
}

export async function apilogHealth(env: Environment, options: { selector: string }): Promise<ApiLogHealth> {
  const fold = collectorOf(apiHealthFold);
  const { subject, coverage, fromOwnLog } = await readAttempts(env, options.selector, [fold]);
  const health = fold.finish();
  const hasRetries = !coverage.not_recorded.includes("retries");
  return {
    ...subject,
    attempts: health.attempts,
    recorded_empty: health.recorded_empty,
    recorded_empty_caveat: fromOwnLog ? EMPTY_CAVEAT : undefined,
    retry_storm_groups: hasRetries ? health.retry_storm_groups : null,
    unsettled_groups: hasRetries ? health.unsettled_groups : null,
    errors_by_class: health.errors_by_class,
    errors_by_class_quota_caveat: fromOwnLog ? QUOTA_CAVEAT : undefined,
    coverage,
  };
}

/** Checks the log that holds the attempts. For most agents that is the transcript. */
export async function validateApilog(env: Environment, options: { selector: string }): Promise<ApiLogValidation> {
  const { session, subject, inspection } = await inspectSession(options.selector, env);
  if (inspection)
    return {
      ...subject,
      api_log_path: inspection.paths(session, env).api_log_path,
      ...inspection.validateAttempts(session),
    };
  const { bytes, records, corrupt_lines, corrupt_count } = readSession(session, () => {});
  return {
    ...subject,
    api_log_path: session.path,
    file_size: bytes,
    records_ok: records,
    problems: corrupt_lines.map(({ offset, line, cause }) => ({ offset, line, message: cause })),
    problem_count: corrupt_count,
    problems_truncated: corrupt_count > corrupt_lines.length,
    clean: corrupt_count === 0,
  };
}
