import type { Dialect, ToolCall } from "../core/event.js";
import { redactSecrets } from "../privacy/secrets.js";
import { fileName } from "../util/file-name.js";
import { memoized } from "../util/memo.js";
import { actsOfStep } from "./acts/table.js";
import { PURPOSES_BY_WEIGHT } from "./programs.js";
import { hasTasks, purposeOf, taskOf } from "./purpose.js";
import type { Step } from "./shell/step.js";
import { stepsOf } from "./shell/steps.js";

const MAX_SUBJECT_LENGTH = 60;

/** A name from a log, made fit to keep: facts are cached, and hold no secret and no long text. */
export const shortName = memoized((name): string => {
  const safe = redactSecrets(name.slice(0, 4000));
  return safe.length <= MAX_SUBJECT_LENGTH ? safe : `…${safe.slice(1 - MAX_SUBJECT_LENGTH)}`;
});

/** An act that is hard to undo outweighs every purpose. Removing a file or ending a process mostly clears the way. */
function weightOf(step: Step): number {
  const purpose = purposeOf(step);
  const isHardToUndo = purpose !== "commit" && actsOfStep(step).some(({ act }) => act !== "delete" && act !== "kill");
  return isHardToUndo ? PURPOSES_BY_WEIGHT.length : PURPOSES_BY_WEIGHT.findIndex((row) => row.includes(purpose));
}

/** The step that a line is mainly for. Of several that weigh the same, the first. */
function weightiestStep(steps: readonly Step[]): Step | undefined {
  if (steps.length < 2) return steps[0];
  const weights = steps.map(weightOf);
  return steps[weights.indexOf(weights.reduce((most, weight) => Math.max(most, weight)))];
}

/** The main program of a command line, with its task: `npm test`, `git push`. Never its other arguments. */
export function commandSubject(command: string, dialect?: Dialect): string {
  const main = weightiestStep(stepsOf(command, dialect));
  if (!main) return "shell";
  // `ssh` says more than the `cat` that it carries.
  return stepSubject(main.via && /^(?:prepares|looks)$/.test(purposeOf(main)) ? main.via : main);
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
  if (action.type === "shell") return commandSubject(action.command, action.dialect);
  const path = action.type === "read" ? action.path : action.type === "edit" ? action.changes[0]?.path : undefined;
  return path ? `${shortName(name)} ${shortName(fileName(path))}` : shortName(name);
}
