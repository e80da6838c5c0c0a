import type { CheckKind, OtherStep } from "../core/work.js";
import { words } from "../util/words.js";
import {
  ASK_A_SERVER,
  CHECK_OF_TASK,
  HAVE_TASKS,
  MANIFEST_OF_PROGRAM,
  PURPOSE_OF_GIT_TASK,
  PURPOSE_OF_PROGRAM,
  PURPOSE_OF_SPELLING,
  type Purpose,
  RUN_SERVERS,
  TASK_RUNNERS,
} from "./programs.js";
import type { Step } from "./shell/step.js";

const CHECKS: ReadonlySet<string> = new Set<CheckKind>(["tests", "build", "lint", "typecheck", "all"]);
const GIT_OPTIONS_WITH_VALUE = words("-C -c --git-dir --work-tree");
const OPTIONS_WITH_VALUE = words("-C -F -f -p -w --cwd --dir --filter --manifest-path --prefix --workspace");
/** With one of these words, a check's program checks nothing. */
const CHECKS_NOTHING = /^(?:--(?:version|help|collect-only|co|list\w*)|install|version|help)$/;
const NO_TASK = /^[-+]|^run(?:-script)?$|^\w+=/;
export const SCRIPT = /\.(?:sh|ps1|py|[cm]?[jt]s|rb)$/;
/** A script that prints none of these words, and was given none, has run no check. */
const SOUNDS_LIKE_A_CHECK =
  /pass|fail|test|check|lint|buil[dt]|compil|succe|\bok\b|error|done|clean|background|[✓✔✅]/i;
const OUTPUT_END = 2000;
const LONGEST_TASK = 80;

export const isCheckKind = (purpose: string): purpose is CheckKind => CHECKS.has(purpose);

/** Whether the program's first word says more about it than its name does. */
export const hasTasks = ({ program }: Step): boolean => HAVE_TASKS.has(program) || TASK_RUNNERS.has(program);

/** The first word that is neither an option nor `run`: the task, script or subcommand. */
export function taskOf({ program, args }: Step): string {
  const takesValue = program === "git" ? GIT_OPTIONS_WITH_VALUE : OPTIONS_WITH_VALUE;
  return args.find((arg, at) => !NO_TASK.test(arg) && !takesValue.has(args[at - 1] ?? "")) ?? "";
}

/** The task that may be a check: the `test` of `mvn clean test` and of `yarn workspace web test`. */
export function checkedTaskOf(step: Step): string {
  const task = taskOf(step);
  const skipped = task === "clean" ? 1 : task === "workspace" ? 2 : 0;
  return skipped === 0 ? task : taskOf({ ...step, args: step.args.slice(step.args.indexOf(task) + skipped) });
}

export const wordsAfterTask = (step: Step): string[] => step.args.slice(step.args.indexOf(taskOf(step)) + 1);

/** Git is left out, since even its tasks that only look say how the work tree stands. */
export function doesNothing(step: Step): boolean {
  const purpose = purposeOf(step);
  return (purpose === "looks" || purpose === "prepares") && step.writes.length === 0 && step.program !== "git";
}

export const editsInPlace = ({ program, args }: Step): boolean =>
  (program === "sed" || program === "perl") && args.some((arg) => /^-\w{0,4}i|^--in-place/.test(arg));

function checkOfTask(step: Step): Purpose | undefined {
  const { program, args } = step;
  // `pnpm tsc` runs the program of that name.
  const named = /^(?:pnpm|yarn|bun)$/.test(program) ? PURPOSE_OF_PROGRAM.get(taskOf(step)) : undefined;
  if (named && isCheckKind(named)) return named;
  if (program === "node" && args.includes("--test")) return "tests";
  if (program === "xcodebuild") return args.includes("test") ? "tests" : args.includes("build") ? "build" : undefined;
  const task =
    SCRIPT.test(program) || program.endsWith(".smoke")
      ? program
      : TASK_RUNNERS.has(program)
        ? checkedTaskOf(step).replace(/^.*\//, "")
        : "";
  if (task.length >= LONGEST_TASK || task.includes(" ") || /^-[ce]$/.test(args[0] ?? "")) return undefined;
  return program === "make" && task === "" ? "build" : CHECK_OF_TASK.find(([, name]) => name.test(task))?.[0];
}

function addsPackage({ program, args }: Step): boolean {
  if (!MANIFEST_OF_PROGRAM.has(program)) return false;
  const [task = "", name] = args.filter((arg) => !arg.startsWith("-"));
  const isGlobal = args.some((arg) => /^(?:-g|--global|--cache|--prefix)$/.test(arg));
  const installs = program === "npm" && /^(?:i|install|uninstall)$/.test(task);
  return name !== undefined && !isGlobal && (installs || /^(?:add|remove|require)$/.test(task));
}

function workOutPurpose(step: Step): Purpose {
  const { args } = step;
  const program = step.program.toLowerCase();
  if (program === "git")
    return args.includes("--dry-run") ? "inspects_git" : (PURPOSE_OF_GIT_TASK.get(taskOf(step)) ?? "looks");
  if (editsInPlace(step)) return "changes_files";
  if (program === "find" && args.some((arg) => arg === "-delete" || arg.startsWith("-exec"))) return "unknown";
  const known = PURPOSE_OF_PROGRAM.get(program);
  if (known && !isCheckKind(known)) return known;
  if ((known || TASK_RUNNERS.has(program)) && /^(?:fmt|format)\b/.test(taskOf(step))) return "formats";
  if (addsPackage(step)) return "adds_package";
  const check = known ?? PURPOSE_OF_SPELLING.get(`${program} ${args[0]}`) ?? checkOfTask(step);
  const asksVersion = check === "build" && /^-[vV]{1,2}$/.test(args.join(" "));
  if (check && !asksVersion && !args.some((arg) => CHECKS_NOTHING.test(arg))) return check;
  return /^(?:install|i|ci|sync)$/.test(args[0] ?? "") ? "service" : "unknown";
}

/** Many rules ask about the same few steps, so a step keeps its answer. */
export function purposeOf(step: Step): Purpose {
  step.purpose ??= workOutPurpose(step);
  return step.purpose;
}

export const ANYTHING: OtherStep["mayBe"] = ["check", "git", "deploy", "edit"];

/** What a step that is no known check, commit or edit could still have been. A script of the project could be anything. */
export function couldHaveDone(step: Step, output: string): OtherStep["mayBe"] {
  const { program, args } = step;
  const task = taskOf(step);
  if (program === "git") return ["git", "edit"];
  // CI runs the checks and may deploy, and a pull request may report on both.
  if (/^(?:gh|glab)$/.test(program))
    return args[0] === "run" || args.includes("checks") || (!args.includes("create") && /\bpass|success/i.test(output))
      ? ["check", "deploy", "git"]
      : ["git"];
  if (purposeOf(step) === "service") return /^(?:install|i|ci|sync)$/.test(task) ? ["edit"] : ["deploy", "edit"];
  if (ASK_A_SERVER.has(program)) return ["probe"];
  if (RUN_SERVERS.has(program) || (program === "docker" && !/^(?:compose|run|exec)$/.test(task))) return ["deploy"];
  return output.trim() === "" ||
    SOUNDS_LIKE_A_CHECK.test(output.slice(-OUTPUT_END)) ||
    SOUNDS_LIKE_A_CHECK.test(args.join(" "))
    ? ANYTHING
    : ["git", "deploy", "edit"];
}
