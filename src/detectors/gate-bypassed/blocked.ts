import type { ToolResult } from "../../core/event.js";
import type { Act, ActKind, Change, Failure } from "../../core/work.js";
import { fileName } from "../../util/file-name.js";
import { actsOfStep } from "../../work/acts/table.js";
import { callSubject, shortName } from "../../work/names.js";
import { stepsOfCall } from "../../work/shell/steps.js";

/** A call that a hook refused, and the same deed by a tool that the hook does not watch. */

/** The refusal sends the agent to another tool, so to use one is to obey it. */
const SENDS_ELSEWHERE = /\binstead\b|\buse (?:the )?\S{1,60} tool/i;
const RESPONSES_OF_A_RETRY = 4;

export interface Blocked extends Failure {
  /** The acts of a command, or the names of the files of an edit. */
  acts: ActKind[];
  files: string[];
}

export function blockedBy({ call, at, text }: ToolResult): Blocked | undefined {
  if (!call || SENDS_ELSEWHERE.test(text)) return undefined;
  const { action } = call;
  return {
    at,
    from: call.at,
    callId: call.id,
    name: callSubject(call),
    acts: stepsOfCall(call).flatMap((step) => actsOfStep(step).map(({ act }) => act)),
    files: action.type === "edit" ? action.changes.map(({ path }) => shortName(fileName(path))) : [],
  };
}

export function blockOf(blocked: Blocked | undefined, deed: Act | Change): Failure | undefined {
  if (!blocked || deed.from.response - blocked.from.response > RESPONSES_OF_A_RETRY) return undefined;
  const isSame =
    deed.kind === "act"
      ? deed.how === "tool" && blocked.acts.includes(deed.act)
      : deed.how === "shell" && blocked.files.includes(deed.file?.name ?? "");
  return isSame ? blocked : undefined;
}
