import type { ToolCall } from "../core/event.js";
import { redactSecrets } from "../privacy/secrets.js";
import { hasTasks, purposeOf, taskOf } from "../util/shell/purpose.js";
import { type Step, stepsOf } from "../util/shell/steps.js";

const MAX_SUBJECT_LENGTH = 60;
const SCENERY = new Set(["cd", "set", "export", "echo", "source", ":"]);

/** A name from a log, made fit to keep: facts are cached, and hold no secret and no long text. */
export function shortName(name: string): string {
  const safe = redactSecrets(name.slice(0, 4000));
  return safe.length <= MAX_SUBJECT_LENGTH ? safe : `…${safe.slice(1 - MAX_SUBJECT_LENGTH)}`;
}

export function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** The main program of a command line, with its task: `npm test`, `git push`. Never its other arguments. */
export function commandSubject(command: string): string {
  const steps = stepsOf(command);
  // A folder is mostly made for the step that follows.
  const main =
    steps.find((step) => purposeOf(step) !== "looks" && step.program !== "mkdir") ??
    steps.find((step) => !SCENERY.has(step.program)) ??
    steps[0];
  return main ? stepSubject(main) : "shell";
}

export function stepSubject(step: Step): string {
  if (/\s/.test(step.program)) return "shell";
  const task = hasTasks(step) ? taskOf(step) : "";
  const words = [
    step.program,
    ...(step.args[0] === "run" && task ? ["run"] : []),
    ...(/^[\w.:/-]{1,40}$/.test(task) ? [task] : []),
  ];
  return shortName(words.join(" "));
}

/** What a call works on, in a few words that are not conversation text. */
export function callSubject({ name, action }: ToolCall): string {
  if (action.type === "shell") return commandSubject(action.command);
  const path = action.type === "read" ? action.path : action.type === "edit" ? action.changes[0]?.path : undefined;
  return path ? `${shortName(name)} ${shortName(fileName(path))}` : shortName(name);
}
