import { type Position, pathsOf, type ToolCall, type ToolResult } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import type { CallPattern } from "../../core/runbook.js";
import { errorClassOf } from "../../figures/error-class.js";
import { callSubject } from "../../figures/subject.js";
import { stepsOf } from "../../util/shell/steps.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { hasFailed } from "../kit/sameness.js";

const MAX_PRICED_CALLS = 500;

/** The whole line, and each simple command in it. */
function commandsOf({ action }: ToolCall): string[] {
  if (action.type !== "shell") return [];
  return [action.command, ...stepsOf(action.command).map((step) => [step.program, ...step.args].join(" "))];
}

function fits({ tool, action, path, command, error_class }: CallPattern, call: ToolCall, result: ToolResult): boolean {
  return (
    (tool === undefined || fitsWildcard(tool, call.name)) &&
    (action === undefined || action === call.action.type) &&
    (error_class === undefined || (hasFailed(result) && errorClassOf(result.text) === error_class)) &&
    (path === undefined ||
      pathsOf(call.action).some(
        (one) => fitsWildcard(path, one) || fitsWildcard(`*/${path}`, one.replaceAll("\\", "/")),
      )) &&
    (command === undefined || commandsOf(call).some((one) => fitsWildcard(command, one)))
  );
}

/** The calls that fit one of a runbook's patterns. The incident's identity is the pattern's id. */
export function matchesFold(id: string, pattern: CallPattern): Fold<Incident[]> {
  const totals = { count: 0, errors: 0, most_in_a_turn: 0 };
  const responses: [number, number][] = [];
  let inRun = 0;
  let first: ToolCall | undefined;
  let last: Position | undefined;
  return {
    on: {
      tool_result(result) {
        const { call } = result;
        if (!call || !fits(pattern, call, result)) return;
        first ??= call;
        last = result.at;
        totals.count++;
        totals.errors += Number(hasFailed(result));
        totals.most_in_a_turn = Math.max(totals.most_in_a_turn, ++inRun);
        if (responses.length < MAX_PRICED_CALLS) responses.push([call.at.response, call.at.response]);
      },
      run_start() {
        inRun = 0;
      },
    },
    finish: () =>
      first
        ? [
            incident("match", { ...totals, subject: callSubject(first) }, spanOf(first.at, last), {
              identity: id,
              loss: { responses },
            }),
          ]
        : [],
  };
}
