import type { CheckId, CheckKind, Suite } from "../../core/work.js";
import { digest } from "../../util/digest.js";
import { words } from "../../util/words.js";
import { folderOf, pathKey, wholePath } from "../paths.js";
import { INTERPRETER, PURPOSE_OF_PROGRAM, TOOLCHAIN_OF_PROGRAM } from "../programs.js";
import { checkedTaskOf, hasTasks, taskOf } from "../purpose.js";
import type { Step } from "../shell/step.js";

/** A check is known by its kind, its toolchain and its scope, so `npm test` and `npx vitest run` are one check. */

/** Their value picks some of the tests or packages, or leaves some out. */
const NARROWING_OPTIONS =
  words(`-F -g -k -m -pl -run -t -w -Dtest -only-testing --deselect --exclude --filter --grep --ignore
  --package --project --test --test-name-pattern --testNamePattern --testPathPattern --tests --workspace workspace`);
const NARROWING_FLAGS = words("--bins --changed --doc --last-failed --lf --lib --onlyChanged -short");
const FOLDER_OPTIONS = words("-C --cwd --dir --prefix");
/** Options that take no value. The word after any other option is taken for its value. */
const FLAGS = words("-- --bail --check --fix --noEmit --quiet --release --run --silent --test --verbose --write -race");
const takesNoValue = (option: string): boolean =>
  FLAGS.has(option) || NARROWING_FLAGS.has(option) || option.includes("=") || /^(?:-[lqrsvx]{1,4}$|--no-)/.test(option);
/** A subcommand, or the end of a task's name, that says how to check and not what. */
const SAYS_NO_SCOPE = words(
  "all check ci clean cov coverage discover exec fix full once quiet run test tests verbose watch",
);
const LOOKS_LIKE_PATH = /^\.$|[/\\]|\.[a-z]{1,6}(?:$|:)|^(?:specs?|src|__tests__)$/;
/** To name one of these is to check the whole folder above it. */
const WHOLE_FOLDER = /^(?:\.\.\.|\*{1,2}(?:\.[\w.{},]{1,30})?|tests?|specs?|src|__tests__)$|\.(?:sln|csproj)$/;
/** A run that names more paths than these is taken to cover its folder. */
const MOST_PATHS = 50;

const ONE_PACKAGE = "one package";
export const ONE_PACKAGE_KEY = digest(ONE_PACKAGE);
const PICKS_BY_NAME = /^(?:-[gkt]|-run|--grep|--testNamePattern|--test-name-pattern)=/;
const TEST_FILE = /^[^*$]{1,300}\.[a-z]{2,4}$/;

export function suiteIn(text: string): Suite | undefined {
  const word = /smoke|e2e|end-to-end test|playwright|cypress|integration/i.exec(text)?.[0].toLowerCase();
  return word === undefined || word === "smoke" || word === "integration" ? word : "e2e";
}

interface Scope {
  folder: string;
  paths: string[];
  filters: string[];
}

/** `test:unit` is a part of `test`. A script that an interpreter runs covers only itself. */
function scopeOfTask(step: Step, task: string, folder: string): Scope {
  if (INTERPRETER.test(step.program) && !step.program.endsWith("sh") && LOOKS_LIKE_PATH.test(task))
    return { folder, paths: [task], filters: [] };
  const parts = LOOKS_LIKE_PATH.test(task) || /type/.test(task) ? [] : task.split(/[:_-]/).slice(1);
  return { folder, paths: [], filters: parts.filter((part) => !SAYS_NO_SCOPE.has(part)) };
}

function narrows(option: string, { program }: Step): boolean {
  if (option === "-p") return program === "cargo";
  return NARROWING_OPTIONS.has(option) && !(program === "node" && option === "--test");
}

function addWord(scope: Scope, word: string, before: string, step: Step): void {
  const [option = "", joined] = word.split(/[=:]/);
  if (word.startsWith("-")) {
    if (NARROWING_FLAGS.has(word) || (joined !== undefined && narrows(option, step))) scope.filters.push(word);
  } else if (narrows(before, step) && word !== ".") scope.filters.push(`${before}=${word}`);
  else if (FOLDER_OPTIONS.has(before)) scope.folder = wholePath(word, scope.folder);
  else if (before.startsWith("-") && !takesNoValue(before)) return;
  else if (LOOKS_LIKE_PATH.test(word) && !/^\w+=/.test(word)) {
    const [path = "", ...names] = word.split("::");
    scope.paths.push(path);
    scope.filters.push(...names);
  } else if (!SAYS_NO_SCOPE.has(word) && word !== "workspace" && !/^\w+=/.test(word)) scope.filters.push(word);
}

function scopeOf(step: Step, folder: string): Scope {
  const { program, args } = step;
  const task = hasTasks(step) && !args.includes("--test") ? checkedTaskOf(step) : "";
  const scope = scopeOfTask(step, task, folder);
  for (const [at, word] of args.entries()) if (word !== task) addWord(scope, word, args[at - 1] ?? "", step);
  // Go does not look into folders unless it is told to.
  if (program === "go" && !args.some((word) => word.endsWith("..."))) scope.filters.push(ONE_PACKAGE);
  return scope;
}

function widened(path: string): string {
  const parts = path.split("/");
  return parts.slice(0, parts.findLastIndex((part) => !WHOLE_FOLDER.test(part)) + 1).join("/");
}

export function checkIdOf(
  kind: CheckKind,
  toolchain: string,
  paths: readonly string[],
  picked: string[] = [],
): CheckId {
  const keys = [...new Set(paths.map((path) => pathKey(widened(path))))].sort();
  const filters = picked.slice(0, MOST_PATHS).sort().map(digest);
  return { key: digest(`${kind} ${toolchain} ${keys} ${filters}`), kind, toolchain, paths: keys, filters };
}

/** `start` is the folder in which the step's line started. A run on another machine is taken to be of that folder. */
export function checkIdOfStep(kind: CheckKind, step: Step, start: string): CheckId {
  const { folder, paths, filters } = scopeOf(step, step.place ? start : folderOf(step, start));
  const named = PURPOSE_OF_PROGRAM.has(taskOf(step)) && hasTasks(step) ? taskOf(step) : step.program;
  const toolchain = TOOLCHAIN_OF_PROGRAM.get(named) ?? TOOLCHAIN_OF_PROGRAM.get(step.program) ?? "";
  // A variable may stand for any path.
  const isKnown = paths.length > 0 && paths.length <= MOST_PATHS && !paths.some((path) => path.includes("$"));
  const id = checkIdOf(kind, toolchain, isKnown ? paths.map((path) => wholePath(path, folder)) : [folder], filters);
  if (kind !== "tests") return id;
  // A script that an interpreter runs may be the whole suite.
  id.picksTests =
    filters.some((filter) => PICKS_BY_NAME.test(filter)) ||
    paths.some(
      (path) => TEST_FILE.test(path) && !WHOLE_FOLDER.test(path) && !(hasTasks(step) && path === taskOf(step)),
    );
  id.suite = suiteIn([step.program, ...step.args].join(" "));
  return id;
}

const sharesToolchain = (one: CheckId, other: CheckId): boolean =>
  one.toolchain === other.toolchain || one.toolchain === "" || other.toolchain === "";

const isSameSort = (wide: CheckId, narrow: CheckId): boolean =>
  (wide.kind === narrow.kind || wide.kind === "all") && sharesToolchain(wide, narrow);

/** Whether a run of `wide` checks all that `narrow` does. */
export function covers(wide: CheckId, narrow: CheckId): boolean {
  return (
    isSameSort(wide, narrow) &&
    wide.filters.every((filter) => narrow.filters.includes(filter)) &&
    narrow.paths.every((path) => wide.paths.some((folder) => path.startsWith(folder)))
  );
}
