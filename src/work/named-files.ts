import { INTERPRETER } from "./programs.js";
import { hasTasks, taskOf } from "./purpose.js";
import type { Step } from "./shell/step.js";
import { stepsOf } from "./shell/steps.js";

/** A file may have any name, so every word counts unless its place in the command shows it to be something else. */

const LONGEST_PATH = 1024;
const TAKES_TEXT = /^(?:echo|printf|export|set|sleep|which|type|command|kill|pkill|pgrep)$/;
const TAKES_PATTERN_FIRST = /^(?:[ef]?grep|rg|ag)$/;
/** The task of any other interpreter is a file. */
const INTERPRETER_WITH_TASKS = /^(?:bun|deno)$/;
/** What joins a path to other text: `--config=a.json`, `HEAD:Makefile`, `a.py::test_b`, `-d @body.json`. */
const JOINTS = /^@|=@?|::?(?![/\\])/;
const LOOKS_LIKE_PATH = /[./\\]/;
const PATTERN_OPTION = /^(?:--regexp=|--file=|-e.)/;
const PROCESS_SUBSTITUTION = /^[<>]\((.*)\)$/;

/** Where the words stand that are a subcommand, a pattern or plain text. */
function otherWordsAt(step: Step): readonly number[] {
  const { program, args } = step;
  if (TAKES_TEXT.test(program)) return [...args.keys()];
  if (TAKES_PATTERN_FIRST.test(program))
    return args.some((arg) => PATTERN_OPTION.test(arg)) ? [] : [args.findIndex((arg) => !arg.startsWith("-"))];
  if (!hasTasks(step) || (INTERPRETER.test(program) && !INTERPRETER_WITH_TASKS.test(program))) return [];
  return [args.indexOf(taskOf(step)), 0];
}

/** The words of a step that may be the paths of files. */
export function filesNamedBy(step: Step): string[] {
  const { path, args, reads, writes } = step;
  const others = new Set(otherWordsAt(step));
  const words = path.includes("/") ? [path] : [];
  let takesOptions = true;
  args.forEach((arg, index) => {
    const isOption = takesOptions && arg.startsWith("-");
    if (arg === "--") takesOptions = false;
    if (isOption && !arg.includes("=")) return;
    if (arg.length > LONGEST_PATH || arg.includes("\n")) return;
    const inner = PROCESS_SUBSTITUTION.exec(arg)?.[1];
    if (inner) words.push(...stepsOf(inner).flatMap(filesNamedBy));
    else if (others.has(index) && !LOOKS_LIKE_PATH.test(arg)) return;
    else if (isOption) words.push(arg.slice(arg.indexOf("=") + 1));
    else if (JOINTS.test(arg) && !arg.includes(" ")) words.push(arg, ...arg.split(JOINTS));
    else words.push(arg);
  });
  return words.concat(reads, writes).filter((word) => word !== "");
}
