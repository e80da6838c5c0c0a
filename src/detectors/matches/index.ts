import type { Detector } from "../../core/detector.js";
import { pathsOf, type ToolCall, type ToolResult } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { pointTo, type Span, spanOf, WHOLE_SESSION } from "../../core/place.js";
import type { CallPattern } from "../../core/runbook.js";
import { errorClassOf } from "../../figures/error-class.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { hasFailed } from "../../work/failure.js";
import { callSubject } from "../../work/names.js";
import { stepsOfCall } from "../../work/shell/steps.js";

const MATCH = incidentKind("match", {
  count: [1, "calls that fit the check's `match`"],
  errors: [1, "those of them that failed"],
  most_in_a_turn: [1, "the most in one turn"],
  subject: ["git push", "the first of them"],
});

interface Counter {
  id: string;
  pattern: CallPattern;
  first?: { subject: string; span: Span };
  responses: [number, number][];
  errors: number;
  inRun: number;
  mostInRun: number;
  /** A call of this turn has fitted the pattern's `after`. */
  isAfter?: boolean;
}

/** The whole line, and each simple command in it. */
function commandsOf(call: ToolCall): string[] {
  if (call.action.type !== "shell") return [];
  const steps = stepsOfCall(call).flatMap((step) => [step.via ?? [], step].flat());
  return [call.action.command, ...steps.map(({ program, args }) => [program, ...args].join(" "))];
}

function fits(
  { tool, action, path, command, error_class, output }: CallPattern,
  call: ToolCall,
  result: ToolResult,
): boolean {
  return (
    (tool === undefined || fitsWildcard(tool, call.name)) &&
    (action === undefined || action === call.action.type) &&
    (error_class === undefined || (hasFailed(result) && errorClassOf(result.text) === error_class)) &&
    (output === undefined || fitsWildcard(`*${output}*`, result.text)) &&
    (path === undefined ||
      pathsOf(call.action).some(
        (one) => fitsWildcard(path, one) || fitsWildcard(`*/${path}`, one.replaceAll("\\", "/")),
      )) &&
    (command === undefined || commandsOf(call).some((one) => fitsWildcard(command, one)))
  );
}

function count(counter: Counter, call: ToolCall, result: ToolResult): void {
  counter.first ??= { subject: callSubject(call), span: spanOf(call.at) };
  counter.first.span.lastEntry = result.at.entry;
  if (hasFailed(result) || counter.errors === 0) counter.first.span.evidence = [pointTo(result)];
  counter.responses.push([call.at.response, call.at.response]);
  counter.errors += Number(hasFailed(result));
  counter.mostInRun = Math.max(counter.mostInRun, ++counter.inRun);
}

/**
 * The calls that fit each of the runbooks' patterns. An incident's identity is its pattern's id. A pattern that no
 * call fits has one too, so that a check can ask for `match.count == 0`.
 */
export const matches: Detector<Counter[]> = {
  name: "matches",
  incidents: [MATCH],
  categories: {},
  fold: {
    start: ({ patterns }) =>
      Object.entries(patterns).map(([id, pattern]) => ({
        id,
        pattern,
        responses: [],
        errors: 0,
        inRun: 0,
        mostInRun: 0,
      })),
    on: {
      tool_result(counters, result) {
        const { call } = result;
        if (!call) return;
        for (const counter of counters) {
          const { after } = counter.pattern;
          if ((!after || counter.isAfter) && fits(counter.pattern, call, result)) count(counter, call, result);
          if (after) counter.isAfter ||= fits(after, call, result);
        }
      },
      turn_start(counters) {
        for (const counter of counters) Object.assign(counter, { inRun: 0, isAfter: false });
      },
    },
    finish: (counters) =>
      counters.map(({ id, first, responses, errors, mostInRun }) =>
        MATCH.create(
          { count: responses.length, errors, most_in_a_turn: mostInRun, subject: first?.subject ?? null },
          first?.span ?? WHOLE_SESSION,
          { identity: id, loss: first && { responses } },
        ),
      ),
  },
};
