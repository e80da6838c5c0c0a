import type { ToolCall } from "../core/event.js";
import { digest } from "../util/digest.js";
import { type Step, stepsOf } from "../util/shell/steps.js";
import { fileName, shortName } from "./subject.js";

/**
 * What signatures and baselines know a call by. Users have stored digests of these ids, so the tables here are their
 * own and never change. To name a call better for a reader, change `subject.ts`.
 */

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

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
const SUBCOMMAND = /^[a-z][a-z-]{0,30}$/;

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
export function doesWork(step: Step, asInFirstRelease = false): boolean {
  const program = step.program.toLowerCase();
  if (program === "git") return GIT_WORK.has(taskIn(step));
  if (program === "sed") return step.args.some((arg) => /^-\w{0,4}i|^--in-place/.test(arg));
  if (program === "find") return step.args.some((arg) => arg === "-delete" || arg.startsWith("-exec"));
  return !ASIDES.has(program) && (asInFirstRelease || !LATER_ASIDES.has(program));
}

export function commandId(command: string, isMain: (step: Step) => boolean = (step) => doesWork(step)): string {
  const steps = stepsOf(command);
  const main = steps.find(isMain) ?? steps.find(({ program }) => !SCENERY.has(program)) ?? steps[0];
  return main ? stepId(main) : "shell";
}

export function callId({ name, action }: ToolCall): string {
  if (action.type === "shell") return commandId(action.command);
  const path = action.type === "read" ? action.path : action.type === "edit" ? action.changes[0]?.path : undefined;
  return path ? `${shortName(name)} ${shortName(fileName(path))}` : shortName(name);
}

/** With its subcommands, since `terraform plan` and `terraform destroy` have one id. */
function stepCase(step: Step): string {
  const [first = "", second = ""] = step.program === "git" ? [] : step.args;
  const subcommands = SUBCOMMAND.test(first) ? [first, SUBCOMMAND.test(second) ? second : ""] : [];
  return digest([stepId(step), ...subcommands].join(" "));
}

/** For `Incident.cases`: each thing that a command line does, where its id names only the first. */
export function commandCases(command: string): string[] {
  return stepsOf(command).flatMap((step) => (doesWork(step) || step.program === "git" ? stepCase(step) : []));
}

export function callCases(call: ToolCall): string[] {
  const cases = call.action.type === "shell" ? commandCases(call.action.command) : [];
  return cases.length > 0 ? cases : [digest(callId(call))];
}
