import type { Detector } from "../../core/detector.js";
import type { EventOf, ToolResult } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { incidentKind } from "../../core/incident.js";
import { type Pointer, pointTo, type Span, spanAt, spanOver, WHOLE_SESSION } from "../../core/place.js";
import { firstCommandId } from "../../figures/call-id.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { callSubject, shortName } from "../../work/names.js";
import { callKey } from "../kit/sameness.js";
import { failureOf } from "./failure.js";
import { hookId } from "./id.js";

const HOOK = incidentKind(
  "hook",
  {
    outcome: [
      "blocked",
      "blocked, halted if it ended the turn, failed, slow, or missing if its program does not exist",
    ],
    event: ["PreToolUse", "the hook's event"],
    subject: ["guard.sh", "the hook's program or key"],
    count: [1, "how often"],
    refused_calls: [1, "the calls that all the hooks of the session refused, less those that passed when tried again"],
    most_in_a_turn: [1, "the most times in one turn"],
    seconds: [90, "how long those runs took in all, if the log says"],
    mended: [false, "the hook failed for one stretch, and has worked since"],
    failure: [
      "crash",
      "how it last failed: timeout, not_found, crash, message (it wrote words that are no error), or unknown",
    ],
    exit_code: [127, "its last exit code, if the log has one"],
  },
  {
    needs: "hook_failures",
    inSettings: true,
    firstIds: ({ cases }, event) =>
      event.kind === "hook" && cases?.includes(digest(event.name))
        ? { subjectId: firstCommandId(event.name) }
        : undefined,
  },
);

const SLOW_MS = 10_000;

interface Series {
  outcome: string;
  event: string;
  id: string | null;
  /** A digest of the hook's whole command, since two hooks can have one id. */
  commandDigest: string;
  exitCode?: number;
  failure?: string;
  parts: Span[];
  inRun: number;
  mostInRun: number;
  wallMs: number;
  /** How many times the hook had failed when it first worked again. */
  failuresBeforeSuccess?: number;
}

interface State {
  byHook: Map<string, Series>;
  /** A hook's record and the result of the call that it refused, which come in either order. */
  refusal: { part?: Span; result?: Pointer };
  refusedCalls: number;
  /** A digest of the last call that was refused. Some hooks only warn, and let a second try through. */
  lastRefused?: string;
}

/** The refused call's result holds the hook's reason. */
function joinRefusal(state: State, half: State["refusal"]): void {
  const { part, result } = Object.assign(state.refusal, half);
  if (!part || !result) return;
  if (result.entry <= part.lastEntry) part.evidence?.push(result);
  state.refusal = {};
}

function followRetry(state: State, { call, outcome }: ToolResult): void {
  if (!call || (outcome !== "hook_blocked" && (outcome !== "ok" || state.lastRefused === undefined))) return;
  const key = digest(call.action.type === "edit" ? callSubject(call) : callKey(call));
  if (outcome === "ok" && key === state.lastRefused) state.refusedCalls--;
  if (outcome !== "ok" || key === state.lastRefused) state.lastRefused = outcome === "ok" ? undefined : key;
}

const keyOf = (outcome: string, { event, name }: EventOf<"hook">): string => digest(`${outcome} ${event} ${name}`);

function seriesOf(hook: EventOf<"hook">, outcome: string): Series {
  return {
    outcome,
    event: shortName(hook.event),
    id: hookId(hook),
    commandDigest: digest(hook.name),
    parts: [],
    inRun: 0,
    mostInRun: 0,
    wallMs: 0,
  };
}

/** Whether a hook would have run in a session whose log shows no hook at all. */
function wouldHaveRun({ event, matcher }: { event: string; matcher?: string }, { facts }: DiagnosedSession): boolean {
  if (facts.profile.hookRuns > 0 || facts.profile.runs === 0) return false;
  if (!event.endsWith("ToolUse")) return /^(?:SessionStart|UserPromptSubmit|Stop)$/.test(event);
  const patterns = (matcher || "*").replaceAll(".*", "*").split("|");
  return Object.keys(facts.health.tool_calls).some((tool) => patterns.some((pattern) => fitsWildcard(pattern, tool)));
}

/** Hooks that blocked something, broke or were slow. */
export const hooks: Detector<State> = {
  name: "hooks",
  incidents: [HOOK],
  categories: { hook_blocked: { part: "hooks" }, hook_failed: { part: "hooks" } },
  fold: {
    start: () => ({ byHook: new Map(), refusal: {}, refusedCalls: 0 }),
    on: {
      hook(state, hook) {
        const { byHook } = state;
        const { durationMs = 0 } = hook;
        const failed = hook.outcome === "ok" && byHook.size > 0 && byHook.get(keyOf("failed", hook));
        if (failed) failed.failuresBeforeSuccess ??= failed.parts.length;
        if (hook.outcome === "ok" && durationMs < SLOW_MS) return;
        const outcome = hook.outcome === "ok" ? "slow" : hook.outcome;
        const series = getOrAdd(byHook, keyOf(outcome, hook), () => seriesOf(hook, outcome));
        series.exitCode = hook.exitCode;
        if (outcome === "failed") series.failure = failureOf(hook);
        series.wallMs += durationMs;
        const part = spanAt(hook);
        series.parts.push(part);
        if (outcome === "blocked" && hook.event === "PreToolUse") state.refusedCalls++;
        if (outcome === "blocked") joinRefusal(state, { part });
        series.mostInRun = Math.max(series.mostInRun, ++series.inRun);
      },
      tool_result(state, result) {
        if (result.outcome === "hook_blocked") joinRefusal(state, { result: pointTo(result) });
        else state.refusal = {};
        followRetry(state, result);
      },
      user_input({ byHook }) {
        for (const series of byHook.values()) series.inRun = 0;
      },
    },
    finish: ({ byHook, refusedCalls }) =>
      [...byHook.values()].map(
        ({ outcome, event, id, commandDigest, exitCode, failure, parts, mostInRun, wallMs, failuresBeforeSuccess }) =>
          HOOK.create(
            {
              outcome,
              event,
              subject: id,
              count: parts.length,
              refused_calls: refusedCalls,
              most_in_a_turn: mostInRun,
              seconds: Math.round(wallMs / 1000) || null,
              mended: failuresBeforeSuccess === parts.length,
              failure: failure ?? null,
              exit_code: exitCode ?? null,
            },
            spanOver(parts),
            { parts, subjectId: id, cases: [commandDigest] },
          ),
      ),
  },
  inspect: ({ missingHooks }, members) =>
    missingHooks
      .filter((hook) => members.some((member) => wouldHaveRun(hook, member)))
      .map(({ event, program }) =>
        HOOK.create(
          {
            outcome: "missing",
            event,
            subject: program,
            count: null,
            refused_calls: null,
            most_in_a_turn: null,
            seconds: null,
            mended: false,
            failure: null,
            exit_code: null,
          },
          WHOLE_SESSION,
          { identity: program },
        ),
      ),
};
