import type { Detector } from "../../core/detector.js";
import type { ModelAttempt, Position, ProviderError } from "../../core/event.js";
import { PROVIDER_ERROR_REASONS } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { elapsedMs, pointerAt, pointTo, type Span, spanOf } from "../../core/place.js";
import { mayBeAboutContent, REFUSALS, wordingOf } from "../../core/refusals.js";
import { promptTokens } from "../../core/tokens.js";
import { childFailed } from "../../sessions/relatives.js";
import { isRescued } from "../../sessions/rescued-copy.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { abbreviateHome, MINUTE_MS } from "../../util/format.js";

const PROVIDER = incidentKind(
  "provider",
  {
    class: [
      "quota",
      "auth, quota, rate_limit, overloaded, network, bad_request, history, context_overflow, output_limit or other",
    ],
    reason: ["credit", `what the message names as the cause: ${PROVIDER_ERROR_REASONS.join(", ")}`],
    outside_history: [
      false,
      "a repaired history would not help, as the cause is in the account, the model or the like",
    ],
    base_url_from: ["ANTHROPIC_BASE_URL", "the variable or file that now sets a base URL, if any does"],
    proxy_from: ["HTTPS_PROXY", "the variable that now sets a proxy, if any does"],
    key_from: ["ANTHROPIC_API_KEY", "where a key is now set that is used in place of a subscription's login"],
    status: [429, "the HTTP status, if the log has one"],
    failures: [1, "model calls that failed for good"],
    attempts: [3, "the most attempts that one call took"],
    turns_in_a_row: [1, "the most turns that failed this way with no success between"],
    same_in_a_row: [1, "how many of the latest failures in a row had the same wording"],
    message: ["Overloaded", "the provider's own words, redacted and short"],
    large_context: [590000, "the tokens of the last prompt before it, if 150,000 or more"],
    context_rewrites: [5, "how often such a prompt had been sent mostly uncached, if more than once"],
    refilled: [false, "the agent gave up because the context filled again after each compaction"],
    rescued: [false, "a repaired copy of the session is in the store"],
    ended_work: [true, "no model call succeeded afterwards"],
    got_past: [false, "only one call failed, and another succeeded within half an hour"],
    resets_at: ["15:00", "when the quota returns, if the provider said"],
  },
  { needs: "provider_errors" },
);

const LARGE_CONTEXT_TOKENS = 150_000;
const SOON_MS = 30 * MINUTE_MS;

/** The size of the last prompt that worked, and how often a large prompt was sent mostly uncached. */
interface Context {
  tokens: number;
  rewrites: number;
}

/** The failures and retries of one class of error. */
interface Trouble {
  context: Context;
  sameInARow: number;
  error: ProviderError;
  first: Position;
  last: Position;
  parts: Span[];
  cases: Set<string>;
  failures: number;
  attempts: number;
  /** Failures since the last success. */
  inARow: number;
  mostInARow: number;
  wallMs: number;
  /** The longest time from a failure to the next success. */
  stoppedMs: number;
}

interface State {
  context: Context;
  byClass: Map<string, Trouble>;
  /** The failed attempts of the call in progress. */
  retries?: { groupId: string; since: Position; error: ProviderError };
  lastFailed?: Trouble;
}

function addTrouble({ byClass, retries, context }: State, error: ProviderError, end: ModelAttempt): Trouble {
  const start = retries?.since ?? end.at;
  const trouble = getOrAdd(byClass, error.class, (): Trouble => {
    return {
      context,
      sameInARow: 0,
      error,
      first: start,
      last: end.at,
      parts: [],
      cases: new Set(),
      failures: 0,
      attempts: 0,
      inARow: 0,
      mostInARow: 0,
      wallMs: 0,
      stoppedMs: 0,
    };
  });
  if (end.error) {
    const repeats = trouble.inARow > 0 && wordingOf(trouble.error) === wordingOf(error);
    trouble.sameInARow = repeats ? trouble.sameInARow + 1 : 1;
    trouble.context = context;
  }
  if (end.error || trouble.failures === 0) [trouble.error, trouble.last] = [error, end.at];
  // These classes name no cause, so each wording of the error is a case of its own.
  if (REFUSALS.includes(error.class)) trouble.cases.add(digest(wordingOf(error)));
  trouble.parts.push(spanOf(start, end.at, end.error ? pointTo(end) : pointerAt("model_attempt", start)));
  trouble.attempts = Math.max(trouble.attempts, end.index);
  trouble.wallMs += elapsedMs(start, end.at);
  return trouble;
}

function contextAfter(before: Context, { usage, sideWork, cacheUnrecorded }: ModelAttempt): Context {
  if (!usage || sideWork) return before;
  const tokens = promptTokens(usage);
  const isRewrite = !cacheUnrecorded && tokens >= LARGE_CONTEXT_TOKENS && usage.cache_read < tokens / 2;
  return { tokens, rewrites: before.rewrites + Number(isRewrite) };
}

function onAttempt(state: State, attempt: ModelAttempt): void {
  const { error, groupId } = attempt;
  if (state.retries && state.retries.groupId !== groupId) state.retries = undefined;
  if (error && !attempt.final) {
    if (error.class === "cancelled") return;
    state.retries = { groupId, since: state.retries?.since ?? attempt.at, error };
    return;
  }
  if (!error) {
    state.context = contextAfter(state.context, attempt);
    if (state.retries) addTrouble(state, state.retries.error, attempt);
    for (const trouble of state.byClass.values()) {
      if (trouble.inARow > 0) trouble.stoppedMs = Math.max(trouble.stoppedMs, elapsedMs(trouble.last, attempt.at));
      trouble.inARow = 0;
    }
    state.lastFailed = undefined;
  } else if (error.class !== "cancelled") {
    const trouble = addTrouble(state, error, attempt);
    trouble.failures++;
    trouble.mostInARow = Math.max(trouble.mostInARow, ++trouble.inARow);
    state.lastFailed = trouble;
  }
  state.retries = undefined;
}

function incidentOf({
  context,
  sameInARow,
  error,
  first,
  last,
  parts,
  cases,
  failures,
  attempts,
  inARow,
  mostInARow,
  wallMs,
  stoppedMs,
}: Trouble): Incident {
  const fields = {
    class: error.class,
    reason: error.reason ?? null,
    outside_history: !mayBeAboutContent(error),
    base_url_from: null,
    proxy_from: null,
    key_from: null,
    status: error.status ?? null,
    failures,
    attempts,
    turns_in_a_row: mostInARow,
    same_in_a_row: sameInARow,
    message: error.message ?? null,
    large_context: context.tokens >= LARGE_CONTEXT_TOKENS ? context.tokens : null,
    context_rewrites: context.rewrites > 1 ? context.rewrites : null,
    refilled: /is thrashing/.test(error.message ?? ""),
    rescued: false,
    ended_work: inARow > 0,
    got_past: failures === 1 && inARow === 0 && stoppedMs < SOON_MS,
    resets_at: error.resetsAt ?? null,
  };
  return PROVIDER.create(fields, spanOf(first, last, ...(parts.at(-1)?.evidence ?? [])), {
    cases: [...cases],
    parts,
    loss: { wallMs },
    endedOnAccount: (fields.ended_work && (error.class === "auth" || error.class === "quota")) || undefined,
  });
}

/** Model calls that failed or were retried, by the class of their error. */
export const providerError: Detector<State> = {
  name: "provider-error",
  incidents: [PROVIDER],
  categories: {
    provider_error: { part: "model", passes: true },
    resume_blocked: { part: "sessions", blocksResume: true },
  },
  fold: {
    start: () => ({ byClass: new Map(), context: { tokens: 0, rewrites: 0 } }),
    on: {
      model_attempt: onAttempt,
      // An overflow that the agent answers by compacting by itself has cost nothing.
      compaction(state, { trigger }) {
        if (trigger === "auto" && state.lastFailed?.error.class === "context_overflow") state.lastFailed.failures--;
        state.lastFailed = undefined;
      },
      user_input(state) {
        state.lastFailed = undefined;
      },
    },
    finish: ({ byClass }) => [...byClass.values()].map(incidentOf),
  },
  derive(found, member, surroundings) {
    // The failure that ended a delegate is reported once, as its parent's failed delegate.
    if (member.parent && childFailed(member)) return found.filter(({ fields }) => !fields.ended_work);
    const route = found.length > 0 ? surroundings.routeOf?.(member) : undefined;
    const named = (source?: string): string | null => (source ? abbreviateHome(source, surroundings.home) : null);
    return found.map(({ fields, ...incident }) => {
      const isRefusal = fields.ended_work === true && REFUSALS.includes(String(fields.class));
      const today = {
        rescued: isRefusal && isRescued(member.session, surroundings),
        base_url_from: named(route?.baseUrl),
        proxy_from: named(route?.proxy),
        key_from: named(route?.overridesLogin),
      };
      return { ...incident, fields: { ...fields, ...today } };
    });
  },
};
