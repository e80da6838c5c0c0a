import type { CheckId, CheckKind } from "../core/work.js";
import { digest } from "../util/digest.js";
import { words } from "../util/words.js";
import { folderOf, pathIn, pathKey } from "./paths.js";
import { INTERPRETER, PURPOSE_OF_PROGRAM, TOOLCHAIN_OF_PROGRAM } from "./programs.js";
import { hasTasks, taskOf } from "./purpose.js";
import type { Step } from "./shell/step.js";

/** A check is known by its kind, its toolchain and its scope, so `npm test` and `npx vitest run` are one check. */

/** Their value picks some of the tests or packages, or leaves some out. */
const NARROWING_OPTIONS = words(`-F -g -k -m -p -pl -run -t -w -Dtest -only-testing --deselect --exclude --filter --grep
  --ignore --package --project --test --test-name-pattern --testNamePattern --testPathPattern --tests`);
const NARROWING_FLAGS = words("--bins --changed --doc --last-failed --lf --lib --onlyChanged -short");
const FOLDER_OPTIONS = words("-C --cwd --dir --prefix");
/** A subcommand, or the end of a task's name, that says how to check and not what. */
const MANNERS = words("all check ci cov coverage discover exec fix full once quiet run test tests verbose watch");
const LOOKS_LIKE_PATH = /^\.$|[/\\]|\.[a-z]{1,5}(?:$|:)/;
/** To name one of these is to check the whole folder above it. */
const WHOLE_FOLDER = /(?:\/(?:\.\.\.|\*[^/]{0,40}|tests?|specs?|src|__tests__)){1,4}$/;

interface Scope {
  paths: string[];
  filters: string[];
}

/** `test:unit` is a part of `test`. A script that an interpreter runs covers only itself. */
function scopeOfTask(step: Step, task: string): Scope {
  if (INTERPRETER.test(step.program) && !step.program.endsWith("sh") && LOOKS_LIKE_PATH.test(task))
    return { paths: [task], filters: [] };
  const parts = LOOKS_LIKE_PATH.test(task) || /type/.test(task) ? [] : task.split(/[:_-]/).slice(1);
  return { paths: [], filters: parts.filter((part) => !MANNERS.has(part)) };
}

function scopeOf(step: Step, folder: string): Scope {
  const task = hasTasks(step) && !step.args.includes("--test") ? taskOf(step) : "";
  const { paths, filters } = scopeOfTask(step, task);
  step.args.forEach((arg, at) => {
    const [option = "", joined] = arg.split(/[=:]/);
    const before = step.args[at - 1] ?? "";
    const isNodeFlag = step.program === "node" && (arg === "--test" || before === "--test");
    if (arg.startsWith("-")) {
      if (NARROWING_FLAGS.has(arg) || (joined !== undefined && NARROWING_OPTIONS.has(option))) filters.push(arg);
    } else if (NARROWING_OPTIONS.has(before) && !isNodeFlag && !arg.startsWith("no:")) filters.push(`${before}=${arg}`);
    else if (FOLDER_OPTIONS.has(before)) folder = pathIn(step, arg, folder);
    else if (arg === task || MANNERS.has(arg) || /^(?:-c|--config|-o|--outDir|--cov)$/.test(before)) return;
    else if (LOOKS_LIKE_PATH.test(arg) || WHOLE_FOLDER.test(`/${arg}`)) {
      const [path = "", ...names] = arg.split("::");
      paths.push(path);
      filters.push(...names);
    }
    // After any other option, a plain word is more often its value than the name of a test.
    else if (!/^-./.test(before) || before === "--") filters.push(arg);
  });
  const own = { ...step, folders: [] };
  return { paths: paths.length > 0 ? paths.map((path) => pathIn(own, path, folder)) : [folder], filters };
}

export function checkIdOf(kind: CheckKind, toolchain: string, paths: readonly string[], filter = ""): CheckId {
  const keys = [...new Set(paths.map((path) => pathKey(path.replace(WHOLE_FOLDER, ""))))].sort();
  return { key: digest(`${kind} ${toolchain} ${keys} ${filter}`), kind, toolchain, paths: keys, filter };
}

/** `start` is the folder in which the step's line started. */
export function checkIdOfStep(kind: CheckKind, step: Step, start: string): CheckId {
  const { paths, filters } = scopeOf(step, folderOf(step, start));
  const named = PURPOSE_OF_PROGRAM.has(taskOf(step)) && hasTasks(step) ? taskOf(step) : step.program;
  const toolchain = TOOLCHAIN_OF_PROGRAM.get(named) ?? TOOLCHAIN_OF_PROGRAM.get(step.program) ?? "";
  return checkIdOf(kind, toolchain, paths, filters.length > 0 ? digest(filters.sort().join(" ")) : "");
}

const sharesToolchain = (one: CheckId, other: CheckId): boolean =>
  one.toolchain === other.toolchain || one.toolchain === "" || other.toolchain === "";

/** Whether a run of `wide` checks all that `narrow` does. */
export function covers(wide: CheckId, narrow: CheckId): boolean {
  return (
    (wide.kind === narrow.kind || wide.kind === "all") &&
    sharesToolchain(wide, narrow) &&
    (wide.filter === "" || wide.filter === narrow.filter) &&
    narrow.paths.every((path) => wide.paths.some((folder) => path.startsWith(folder)))
  );
}
