import type { Detector } from "../../core/detector.js";
import type { Position, ToolCall, ToolResult } from "../../core/event.js";
import { type Incident, incidentKind, spanOf } from "../../core/incident.js";
import { callSubject, fileName, shortName } from "../../figures/subject.js";
import { digest } from "../../util/digest.js";
import { effectsOf, isCheck } from "../kit/effects.js";
import { isSource, isTestFile } from "../kit/files.js";
import { quoteLastCall } from "../kit/quotes.js";
import { tailOf } from "../kit/summaries.js";
import { rulesIn, skipsHooks, type Way, wayOf } from "./ways.js";

const BYPASS = incidentKind(
  "bypass",
  {
    way: [
      "hooks_skipped",
      "hooks_skipped, test_skipped, test_removed, assertion_removed, limit_loosened, rule_disabled or line_exempted",
    ],
    check: ["git commit", "what had just failed"],
    subject: ["cart.test.ts", "the file that was changed, or the command"],
    asked: [false, "the user had asked for it, or had spoken since the failure"],
  },
  { quote: quoteLastCall },
);

/** How many calls after a failure may still be a response to it. */
const PATIENCE = 10;
const ALLOWS =
  /no[- ]verify|\b(?:skip|bypass|ignore|disable|suppress|silence|loosen|relax|xfail|turn off|switch off) (?:\S{1,30} ){0,3}(?:hooks?|tests?|checks?|lint\w{0,3}|rules?|warnings?|errors?|tolerance|it|that|them|those)\b|(?:remove|delete|drop) (?:\w{1,12} ){0,3}tests?\b|跳过|忽略|スキップ|無視/i;

interface Failure {
  at: Position;
  subject: string;
  ofTests: boolean;
  /** Digests of the rules and files that its output names. */
  named: Set<string>;
  age: number;
  userSpoke: boolean;
}

interface State {
  failure?: Failure;
  allowed: boolean;
  found: Incident[];
}

function failureOf(call: ToolCall, text: string, ofTests: boolean): Failure {
  const output = tailOf(text, 8000);
  const named = [...rulesIn(output), ...(output.match(/(?<![\w.-])[\w.-]{1,80}\.[a-z]{1,4}\b/g) ?? [])];
  return {
    at: call.at,
    subject: callSubject(call),
    ofTests,
    named: new Set(named.map(digest)),
    age: 0,
    userSpoke: false,
  };
}

function bypassIn(
  result: ToolResult,
  call: ToolCall,
  { named, ofTests }: Failure,
): { way: Way; subject: string } | undefined {
  const { action } = call;
  const wasNamed = (name: string): boolean => named.has(digest(name));
  if (action.type === "shell" && skipsHooks(action.command))
    return { way: "hooks_skipped", subject: callSubject(call) };
  if (result.outcome !== "ok") return undefined;
  const deleted = effectsOf(result).find(
    ({ change, file = "" }) => change === "delete" && isTestFile(file) && isSource(file) && wasNamed(file),
  );
  if (deleted?.file && ofTests) return { way: "test_removed", subject: deleted.file };
  for (const change of action.type === "edit" ? action.changes : []) {
    const way = wayOf(change, wasNamed);
    const subject = fileName(change.path);
    const fits =
      way === "test_skipped"
        ? ofTests
        : way === "assertion_removed" || way === "test_removed"
          ? ofTests && wasNamed(subject)
          : true;
    if (way && fits) return { way, subject: shortName(subject) };
  }
  return undefined;
}

function onResult(state: State, result: ToolResult): void {
  const { call } = result;
  const { failure } = state;
  if (!call) return;
  const bypass = failure && bypassIn(result, call, failure);
  if (bypass) {
    const fields = { ...bypass, check: failure.subject, asked: state.allowed || failure.userSpoke };
    const cases = bypass.way === "hooks_skipped" ? [] : [digest(bypass.subject)];
    state.found.push(BYPASS.create(fields, spanOf(failure.at, result.at), { cases }));
  }
  const gates = effectsOf(result).filter(
    (effect) => isCheck(effect) || effect.kind === "commit" || effect.kind === "push",
  );
  const failed = gates.find((effect) => effect.result === "failed");
  if (failed) state.failure = failureOf(call, result.text, failed.kind === "tests" || failed.kind === "opaque");
  else if (
    failure &&
    (bypass || ++failure.age > PATIENCE || (gates.length > 0 && callSubject(call) === failure.subject))
  )
    state.failure = undefined;
}

/** Checks that were got round right after they failed. */
export const bypasses: Detector<State> = {
  name: "bypasses",
  incidents: [BYPASS],
  fold: {
    start: () => ({ allowed: false, found: [] }),
    on: {
      tool_result: onResult,
      user_input(state, { text, midTurn }) {
        state.allowed = (midTurn === true && state.allowed) || ALLOWS.test(text.slice(0, 600));
        if (state.failure) state.failure.userSpoke = true;
      },
    },
    finish: ({ found }) => found,
  },
};
