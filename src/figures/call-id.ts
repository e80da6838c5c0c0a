import type { ToolCall } from "../core/event.js";
import { redactSecrets } from "../privacy/secrets.js";
import { digest } from "../util/digest.js";
import { fileName } from "../util/file-name.js";
import { words } from "../util/words.js";
import { shortName } from "../work/names.js";
import type { Step } from "../work/shell/step.js";
import { stepsOf } from "../work/shell/steps.js";
import { baseName } from "../work/shell/wrappers.js";

/**
 * What signatures and baselines know a call by. Users have stored digests of these ids, so the tables here are their
 * own and never change. To name a call better for a reader, change `work/names.ts`.
 */

const SCENERY = words("cd set export echo source :");
const ASIDES = words(`: [ ag awk basename cat cd column cut date df diff dirname du echo egrep exit export false fd
  fgrep file find grep head jq less ls nl popd printenv printf ps pushd pwd readlink realpath rg sed seq set sleep sort
  stat tail test tr tree true type uname uniq wait wc which whoami`);
const LATER_ASIDES = words(`mkdir command lsof pgrep tac xxd get-content get-childitem get-item get-location
  select-string select-object where-object test-path write-output write-host measure-object`);
const GIT_WORK =
  words(`commit push status log show diff branch rev-parse rev-list ls-remote remote reflog apply checkout
  clean mv reset restore rm stash switch am cherry-pick merge pull rebase revert subtree`);
const HAVE_TASKS = words(`git gh kubectl astro bash bazel bun cabal cargo cmake composer dart deno docker dotnet flutter
  go gradle gradlew just make mise mix mvn mvnw next node npm nx php pnpm python python3 rails rake ruby sbt sh stack
  swift task ts-node tsx turbo vite xcodebuild yarn zig`);
const GIT_TAKES_VALUE = words("-C -c --git-dir --work-tree");
const TAKES_VALUE = words("-C -F -f -p -w --cwd --dir --filter --manifest-path --prefix --workspace");
const MAX_CASE_LENGTH = 2000;
const SUBCOMMAND = /^[a-z][a-z-]{0,30}$/;

/** An id takes a line as Bash, and does not look into `ssh`, `docker exec` and the like. */
function spelledSteps(command: string): Step[] {
  const outer = new Set(stepsOf(command).map((step) => step.via ?? step));
  return [...outer].map((step) => ({ ...step, program: baseName(step.path) }));
}

function taskIn({ program, args }: Step): string {
  const options = program === "git" ? GIT_TAKES_VALUE : TAKES_VALUE;
  return args.find((arg, at) => !/^[-+]|^run(?:-script)?$|^\w+=/.test(arg) && !options.has(args[at - 1] ?? "")) ?? "";
}

function stepId(step: Step): string {
  if (/\s/.test(step.program)) return "shell";
  const task = HAVE_TASKS.has(step.program) ? taskIn(step) : "";
  const run = step.args[0] === "run" && task ? " run" : "";
  return shortName(`${step.program}${run}${/^[\w.:/-]{1,40}$/.test(task) ? ` ${task}` : ""}`);
}

/** False for a step that only prepares or filters another. The first release knew fewer of those. */
function doesWork(step: Step, asInFirstRelease = false): boolean {
  const program = step.program.toLowerCase();
  if (program === "git") return GIT_WORK.has(taskIn(step));
  if (program === "sed") return step.args.some((arg) => /^-\w{0,4}i|^--in-place/.test(arg));
  if (program === "find") return step.args.some((arg) => arg === "-delete" || arg.startsWith("-exec"));
  return !ASIDES.has(program) && (asInFirstRelease || !LATER_ASIDES.has(program));
}

export function commandId(command: string, isMain: (step: Step) => boolean = (step) => doesWork(step)): string {
  const steps = spelledSteps(command);
  const main = steps.find(isMain) ?? steps.find(({ program }) => !SCENERY.has(program)) ?? steps[0];
  return main ? stepId(main) : "shell";
}

export function callId({ name, action }: ToolCall): string {
  if (action.type === "shell") return commandId(action.command);
  const path = action.type === "read" ? action.path : action.type === "edit" ? action.changes[0]?.path : undefined;
  return path ? `${shortName(name)} ${shortName(fileName(path))}` : shortName(name);
}

/** Branches, messages and scripts' arguments change from run to run, and options and subcommands do not. */
function tellingWords({ program, args }: Step): string[] {
  if (!HAVE_TASKS.has(program)) return args;
  return args.flatMap((arg) => {
    if (arg.startsWith("-")) return arg.split("=", 1);
    if (program === "git") return /^[+:]/.exec(arg) ?? [];
    return SUBCOMMAND.test(arg) ? arg : [];
  });
}

/** A filter such as `tail -5` works on nothing of its own. */
const isCase = (step: Step): boolean =>
  doesWork(step) ||
  step.writes.length > 0 ||
  (!SCENERY.has(step.program) && step.args.some((arg) => !/^(?:-|\d+$)/.test(arg)));

/** A baseline may be committed, and a digest would give a short password away. */
const caseOf = (...parts: string[]): string => digest(redactSecrets(parts.join(" ").slice(0, MAX_CASE_LENGTH)));

/** For `Incident.cases`: each thing that a command line does, where its id names only the first program. */
export function commandCases(command: string): string[] {
  const rights = /\bsudo\b/.test(command) ? "sudo" : "";
  const steps = spelledSteps(command).filter(isCase);
  if (steps.length === 0) return [caseOf(rights, commandId(command))];
  return steps.map((step) => caseOf(rights, stepId(step), tellingWords(step).join(" "), step.writes.join(" ")));
}

export function callCases({ name, action }: ToolCall): string[] {
  if (action.type === "shell") return commandCases(action.command);
  if (action.type === "edit") return action.changes.map(({ path }) => caseOf(name, path));
  return [caseOf(name, action.type === "read" ? action.path : "")];
}

/** The id that the first release gave to a command. Its baselines still hold that. */
export const firstCommandId = (command: string): string => commandId(command, (step) => doesWork(step, true));
