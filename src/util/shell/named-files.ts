import { hasTasks, taskOf } from "./purpose.js";
import type { Step } from "./steps.js";

/** A file may have any name, so every word counts unless its place in the command shows it to be something else. */

const LONGEST_PATH = 1024;
const TAKES_TEXT = /^(?:echo|printf|export|set|sleep|which|type|command|kill|pkill|pgrep)$/;
const TAKES_PATTERN_FIRST = /^(?:[ef]?grep|rg|ag)$/;
/** Their task is a file. */
const INTERPRETERS = /^(?:(?:ba)?sh|node|php|python3?|ruby|ts-node|tsx)$/;
/** What joins a path to other text: `--config=a.json`, `HEAD:Makefile`, `a.py::test_b`, `-d @body.json`. */
const JOINTS = /^@|=@?|::?(?![/\\])/;
const LOOKS_LIKE_PATH = /[./\\]/;

/** The words that are a subcommand, a pattern or plain text. */
function otherWords(step: Step): readonly string[] {
  const { program, args } = step;
  if (TAKES_TEXT.test(program)) return args;
  if (TAKES_PATTERN_FIRST.test(program)) return args.filter((arg) => !arg.startsWith("-")).slice(0, 1);
  if (!hasTasks(step) || INTERPRETERS.test(program)) return [];
  return [taskOf(step), ...args.slice(0, 1)];
}

/** The words of a step that may be the paths of files. */
export function filesNamedBy(step: Step): string[] {
  const { path, args, reads, writes } = step;
  const others = otherWords(step);
  const optionsEnd = args.includes("--") ? args.indexOf("--") : args.length;
  const operands = args.flatMap((arg, index) => {
    if (arg.length > LONGEST_PATH || arg.includes("\n")) return [];
    if (others.includes(arg) && !LOOKS_LIKE_PATH.test(arg)) return [];
    const pieces = JOINTS.test(arg) && !arg.includes(" ") ? [arg, ...arg.split(JOINTS)] : [arg];
    if (index > optionsEnd || !arg.startsWith("-")) return pieces;
    return arg.includes("=") ? [arg.slice(arg.indexOf("=") + 1)] : [];
  });
  return [...(path.includes("/") ? [path] : []), ...operands, ...reads, ...writes].filter((word) => word !== "");
}
