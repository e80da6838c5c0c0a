import type { ToolCall, ToolResult } from "../../core/event.js";
import { callId } from "../../figures/call-id.js";
import { causeIn, type ErrorCause } from "../../work/causes.js";
import { countsIn, summaryOf } from "../../work/checks/output.js";
import { errorKey, errorLine, errorSignature } from "../../work/errors.js";
import { hasFailed, stepResultsOf } from "../../work/failure.js";
import { callSubject, shortName, stepSubject } from "../../work/names.js";
import { isCheckKind, purposeOf } from "../../work/purpose.js";
import { stepsOfCall } from "../../work/shell/steps.js";

/** Which error a result shows, so that the same one is known again in another call. */

/** The cause is a way of working, so it is one error whichever program shows it. */
const HABITS: ReadonlySet<string> = new Set<ErrorCause>([
  "unread_file",
  "edit_mismatch",
  "shell_syntax",
  "wrong_folder",
  "wrong_path",
]);
/** A failing check prints these for faults in the code too. */
const ALSO_IN_CHECKS: ReadonlySet<string> = new Set<ErrorCause>([
  "wrong_path",
  "missing_module",
  "credentials",
  "network",
]);
/** The shell's own complaint, which a pipe or a later step may have kept out of the exit status. */
const SHELL_COMPLAINT = /^(?:\(eval\)|zsh|(?:\/bin\/)?(?:ba)?sh):.{0,80}(?:not found|parse error|no matches found)/m;
const FOLDER_NOTE = /your current working directory is (\S{1,500}?)\.(?:\s|<|$)/;
const SYSTEM_ERROR = /\bos (?:error|\{)/i;

export interface Kind {
  cause: string;
  subject: string;
  key: string;
  /** The key with the id of the program in place of its name, for stored signatures. */
  identity: string;
}

export function kindOf(result: ToolResult, call: ToolCall, workspace: string | undefined): Kind | undefined {
  const known = causeIn(result.text);
  const { type } = call.action;
  const results = stepResultsOf(result);
  const check = stepsOfCall(call).find(
    (step, at) => isCheckKind(purposeOf(step)) && results[at] && results[at] !== "passed",
  );
  const [program = "", id = ""] = [callSubject(call), callId(call)].map((name) => name.split(" ")[0]);
  const kind = (cause: string, subject: string, key: (program: string) => string): Kind => {
    return { cause, subject, key: key(program), identity: key(id) };
  };
  // A check whose own module is missing never started.
  if (known && !(check && ALSO_IN_CHECKS.has(known.cause) && known.name !== check.program)) {
    // The note on the shell's folder comes with every missing file, also where the shell has not moved.
    const isAtRoot = known.cause === "wrong_folder" && FOLDER_NOTE.exec(result.text)?.[1] === workspace;
    const cause = workspace && isAtRoot ? "wrong_path" : known.cause;
    const name = known.name && shortName(known.name);
    // A file tool that passes on the system's own error, and not one about its file, is itself broken.
    if (type === "edit" && cause === "wrong_path" && SYSTEM_ERROR.test(result.text))
      return kind("tool_fault", program, (one) => `tool_fault ${one}`);
    return kind(cause, name ?? program, (one) => (HABITS.has(cause) ? cause : `${cause} ${name ?? one}`));
  }
  // A check that gets as far as counting failures is being worked on.
  const isAboutCode = check && (countsIn(result.text).failed || summaryOf("tests", result.text) === "failed");
  const line = result.outcome === "error" && !isAboutCode ? errorLine(result.text) : undefined;
  if (!line) return undefined;
  const cause = check ? "failing_check" : type === "shell" ? "other" : "tool_fault";
  const general = kind(cause, check ? stepSubject(check) : program, (one) => `${one} ${errorSignature(line)}`);
  return { ...general, key: `${program} ${errorKey(line)}` };
}

export function showsError(result: ToolResult, { action }: ToolCall): boolean {
  if (action.type === "wait" || action.type === "ask" || action.type === "delegate" || action.type === "cell")
    return false;
  if (result.outcome === "error" || result.outcome === "denied") return hasFailed(result);
  return result.outcome === "ok" && action.type === "shell" && SHELL_COMPLAINT.test(result.text.slice(0, 400));
}
