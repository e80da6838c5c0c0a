import type { ToolCall } from "../core/event.js";
import { shortName } from "./names.js";
import { isCheckKind, purposeOf } from "./purpose.js";
import { stepsOf } from "./shell/steps.js";

/** Commands that an agent may be allowed to run unasked. Whatever is not listed here may do harm. */

/** The only words that may follow a check's program. Any other task or option may do more than check. */
const CHECK_WORDS = [
  /^(?:run|test|tests|lint|build|check|typecheck|type-check|vet|clippy|verify)(?::(?:unit|e2e|integration|types))?$/,
  /^(?:-q|-v|-x|--quiet|--verbose|--noEmit|--release|--workspace|\.|\.\/\.\.\.)$/,
  /^(?:tests?|spec|src)\/[\w./-]*$/,
];
const BRANCH = String.raw`\w[\w./-]*`;
const GIT_LINES = [
  /^git (?:status|log|show|diff|rev-parse)(?: (?!--output)\S+)*$/,
  /^git add (?:-A|-u|--all|\.)$/,
  /^git commit(?: -a?m \S+)?$/,
  new RegExp(`^git (?:fetch|push)(?: -u)?(?: ${BRANCH}){0,2}$`),
];

const PLAIN_LINE = /^[\w ./:-]{1,60}$/;

export function isHarmless(command: string): boolean {
  const [step, ...others] = stepsOf(command);
  if (!step || others.length > 0 || step.via || step.writes.length > 0) return false;
  if (step.program === "git") return GIT_LINES.some((line) => line.test(command));
  // Parsing takes off `sudo`, variables and a program's folder.
  const isAllThere = command === [step.runner ?? [], step.program, step.args].flat().join(" ");
  return (
    isAllThere && isCheckKind(purposeOf(step)) && step.args.every((arg) => CHECK_WORDS.some((word) => word.test(arg)))
  );
}

/** A call's command line, where it does no harm and is short and plain enough to keep. */
export function harmlessCommandOf({ action }: ToolCall): string | undefined {
  const command = action.type === "shell" ? action.command : "";
  return PLAIN_LINE.test(command) && shortName(command) === command && isHarmless(command) ? command : undefined;
}
