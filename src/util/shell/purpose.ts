import type { Step } from "./steps.js";

type Check = "tests" | "build" | "lint" | "typecheck";

/**
 * What a step is for. `verifies` is a task that runs checks of some kind, such as `make ci`. `looks` changes nothing,
 * `inspects_git` reads the repository's state, `changes_files` is a known way to alter the work tree, `formats` only
 * lays code out, `adds_package` changes the dependencies, and `opaque` could be anything.
 */
export type Purpose =
  | Check
  | "verifies"
  | "commit"
  | "push"
  | "looks"
  | "inspects_git"
  | "changes_files"
  | "formats"
  | "adds_package"
  | "opaque";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const LOOKS = words(`: [ ag awk basename cat cd column cut date df diff dirname du echo egrep exit export false fd fgrep
  file find grep head jq less ls nl popd printenv printf ps pushd pwd readlink realpath rg sed seq set sleep sort stat
  tail test tr tree true type uname uniq wait wc which whoami command lsof pgrep tac xxd get-content get-childitem get-item
  get-location select-string select-object where-object test-path write-output write-host measure-object`);
const CHANGES_FILES =
  words(`chmod cp ln mkdir mv patch rm rmdir tee touch truncate unlink set-content add-content out-file
  new-item move-item copy-item remove-item`);
const FORMATTERS = words("black clang-format dprint gofmt gofumpt goimports isort prettier rustfmt shfmt swiftformat");
const PACKAGE_MANAGERS = words("bun cargo composer npm pnpm poetry uv yarn");
const GIT_INSPECTS = words("status log show diff branch rev-parse rev-list ls-remote remote reflog");
const GIT_CHANGES_FILES = words("apply checkout clean mv reset restore rm stash switch");
const GIT_MAY_COMMIT = words("am cherry-pick merge pull rebase revert subtree");
const GIT_OPTIONS_WITH_VALUE = words("-C -c --git-dir --work-tree");

const CHECK_BY_PROGRAM: readonly (readonly [Check, ReadonlySet<string>])[] = [
  [
    "tests",
    words(
      "ava bats pest ctest cypress jest karma mocha nose2 phpunit playwright prove py.test pytest rspec tap tox unittest vitest",
    ),
  ],
  [
    "lint",
    words(
      "actionlint biome pre-commit prek eslint flake8 golangci-lint oxlint pylint rubocop ruff shellcheck stylelint swiftlint",
    ),
  ],
  ["typecheck", words("basedpyright flow mypy pyright tsc tsgo ty vue-tsc")],
  ["build", words("cc clang esbuild g++ gcc javac ninja rollup rustc tsup webpack")],
];
/** Programs whose first words name a task or a script. */
const TASK_RUNNERS = words(`astro bash bazel bun cabal cargo cmake composer dart deno docker dotnet flutter go gradle
  gradlew just make mise mix mvn mvnw next node npm nx php pnpm python python3 rails rake ruby sbt sh stack swift task
  ts-node tsx turbo vite xcodebuild yarn zig`);
const OPTIONS_WITH_VALUE = words("-C -F -f -p -w --cwd --dir --filter --manifest-path --prefix --workspace");
const CHECK_BY_TASK: readonly (readonly [Check | "verifies", RegExp])[] = [
  ["typecheck", /type-?check|check[-:_]?types|^types?$|^tsc$/],
  ["lint", /lint|^clippy$|^vet$/],
  ["tests", /(?:^|[^a-z])(?:(?:next|vi|py|run)?tests?|specs?|jest|e2e)(?:[^a-z]|$)/],
  ["build", /^(?:\w{1,20}:)?(?:build|compile|assemble|package)(?:[^a-z]|$)/],
  ["verifies", /^(?:verify|validate|checks?|ci|gate|preflight|pre-?commit|qa)(?:[^a-z]|$)/],
];

/** The first word that is neither an option nor `run`: the task, script or subcommand. */
export function taskOf({ program, args }: Step): string {
  const takesValue = program === "git" ? GIT_OPTIONS_WITH_VALUE : OPTIONS_WITH_VALUE;
  const isTask = (arg: string, index: number): boolean =>
    !/^[-+]|^run(?:-script)?$|^\w+=/.test(arg) && !takesValue.has(args[index - 1] ?? "");
  return args.find(isTask) ?? "";
}

function gitPurpose(step: Step): Purpose {
  const task = taskOf(step);
  if (task === "commit" || task === "push") return step.args.includes("--dry-run") ? "inspects_git" : task;
  if (GIT_INSPECTS.has(task)) return "inspects_git";
  return GIT_CHANGES_FILES.has(task) ? "changes_files" : GIT_MAY_COMMIT.has(task) ? "opaque" : "looks";
}

function checkOf(step: Step): Check | "verifies" | undefined {
  const { program, args } = step;
  if (args.some((arg) => /^(?:--(?:version|help|collect-only|list\w*)|install)$/.test(arg))) return undefined;
  // `pnpm tsc` runs the program of that name.
  const named = /^(?:pnpm|yarn|bun)$/.test(program) ? taskOf(step) : program;
  const known = CHECK_BY_PROGRAM.find(([, programs]) => programs.has(named))?.[0];
  if (known) return known;
  const checksSyntax =
    program === "py_compile" || `${program} ${args[0]}`.match(/^(?:(?:ba|z)?sh -n|node --check|ruby -c|php -l)$/);
  if (checksSyntax) return "lint";
  if (program === "node" && args.includes("--test")) return "tests";
  const isScript = /\.(?:sh|py|[cm]?[jt]s|rb)$/.test(program);
  if (!isScript && !TASK_RUNNERS.has(program)) return undefined;
  const task = isScript ? program : taskOf(step).replace(/^.*\//, "");
  if (program === "npm" && task === "ci" && !args.includes("run")) return undefined;
  if (program === "xcodebuild") return args.includes("test") ? "tests" : args.includes("build") ? "build" : undefined;
  if (program === "cargo" && task === "check") return "typecheck";
  if (program === "make" && (task === "" || task === "check")) return task === "" ? "build" : "tests";
  return task.length < 80 && !task.includes(" ") ? CHECK_BY_TASK.find(([, name]) => name.test(task))?.[0] : undefined;
}

function formats(step: Step): boolean {
  const { program } = step;
  if (FORMATTERS.has(program)) return true;
  return (
    (TASK_RUNNERS.has(program) || program === "ruff" || program === "biome") && /^(?:fmt|format)\b/.test(taskOf(step))
  );
}

function addsPackage(step: Step): boolean {
  if (!PACKAGE_MANAGERS.has(step.program)) return false;
  const [task, name] = step.args.filter((arg) => !arg.startsWith("-"));
  const isGlobal = step.args.some((arg) => /^(?:-g|--global|--cache|--prefix)$/.test(arg));
  const installs = step.program === "npm" && /^(?:i|install|uninstall)$/.test(task ?? "");
  return name !== undefined && !isGlobal && (installs || /^(?:add|remove|require)$/.test(task ?? ""));
}

/** Each detector asks about the same few steps, so a step keeps its answer. */
export function purposeOf(step: Step & { purpose?: Purpose }): Purpose {
  step.purpose ??= workOutPurpose(step);
  return step.purpose;
}

function workOutPurpose(step: Step): Purpose {
  const { args } = step;
  const program = step.program.toLowerCase();
  if (program === "git") return gitPurpose(step);
  const editsInPlace =
    (program === "sed" || program === "perl") && args.some((arg) => /^-\w{0,4}i|^--in-place/.test(arg));
  if (editsInPlace || CHANGES_FILES.has(program)) return "changes_files";
  if (program === "find" && args.some((arg) => arg === "-delete" || arg.startsWith("-exec"))) return "opaque";
  if (LOOKS.has(program)) return "looks";
  return formats(step) ? "formats" : addsPackage(step) ? "adds_package" : (checkOf(step) ?? "opaque");
}

/** Whether the program's first word says more about it than its name does. */
export function hasTasks({ program }: Step): boolean {
  return program === "git" || program === "gh" || program === "kubectl" || TASK_RUNNERS.has(program);
}
