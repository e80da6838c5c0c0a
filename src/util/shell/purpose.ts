import type { Step } from "./steps.js";

type Check = "tests" | "build" | "lint" | "typecheck";

/**
 * What a step is for. `looks` changes nothing, `inspects_git` reads the repository's state, `changes_files` is a
 * known way to alter the work tree, and `opaque` could be anything.
 */
export type Purpose = Check | "commit" | "push" | "looks" | "inspects_git" | "changes_files" | "opaque";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const LOOKS = words(`: [ ag awk basename cat cd column cut date df diff dirname du echo egrep exit export false fd fgrep
  file find grep head jq less ls nl popd printenv printf ps pushd pwd readlink realpath rg sed seq set sleep sort stat
  tail test tr tree true type uname uniq wait wc which whoami`);
const CHANGES_FILES = words("chmod cp ln mkdir mv patch rm rmdir tee touch truncate unlink");
const GIT_INSPECTS = words("status log show diff branch rev-parse rev-list ls-remote remote reflog");
const GIT_CHANGES_FILES = words("apply checkout clean mv reset restore rm stash switch");
const GIT_MAY_COMMIT = words("am cherry-pick merge pull rebase revert subtree");
const GIT_OPTIONS_WITH_VALUE = words("-C -c --git-dir --work-tree");

const CHECK_BY_PROGRAM: readonly (readonly [Check, ReadonlySet<string>])[] = [
  [
    "tests",
    words(
      "ava bats ctest cypress jest karma mocha nose2 phpunit playwright prove py.test pytest rspec tap tox unittest vitest",
    ),
  ],
  ["lint", words("biome eslint flake8 golangci-lint oxlint pylint rubocop ruff shellcheck stylelint swiftlint")],
  ["typecheck", words("basedpyright flow mypy pyright tsc tsgo ty vue-tsc")],
  ["build", words("cc clang esbuild g++ gcc javac ninja rollup rustc tsup webpack")],
];
/** Programs whose first words name a task or a script. */
const TASK_RUNNERS = words(`astro bash bazel bun cabal cargo cmake composer dart deno docker dotnet flutter go gradle
  gradlew just make mix mvn mvnw next node npm nx php pnpm python python3 rails rake ruby sbt sh stack swift task
  ts-node tsx turbo vite xcodebuild yarn zig`);
const OPTIONS_WITH_VALUE = words("-C -F -f -p -w --cwd --dir --filter --manifest-path --prefix --workspace");
const CHECK_BY_TASK: readonly (readonly [Check, RegExp])[] = [
  ["typecheck", /type-?check|check[-:_]?types|^types?$|^tsc$/],
  ["lint", /lint|^clippy$|^vet$/],
  ["tests", /(?:^|[^a-z])(?:(?:next|vi|py|run)?tests?|specs?|jest|e2e)(?:[^a-z]|$)/],
  ["build", /^(?:build|compile|assemble|package)(?:[^a-z]|$)/],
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

function checkOf(step: Step): Check | undefined {
  const { program, args } = step;
  if (args.some((arg) => /^(?:--(?:version|help|collect-only|list\w*)|install)$/.test(arg))) return undefined;
  const known = CHECK_BY_PROGRAM.find(([, programs]) => programs.has(program))?.[0];
  if (known) return known;
  if (program === "node" && args.includes("--test")) return "tests";
  const isScript = /\.(?:sh|py|[cm]?[jt]s|rb)$/.test(program);
  if (!isScript && !TASK_RUNNERS.has(program)) return undefined;
  const task = isScript ? program : taskOf(step).replace(/^.*\//, "");
  if (program === "cargo" && task === "check") return "typecheck";
  if (program === "make" && (task === "" || task === "check")) return task === "" ? "build" : "tests";
  return task.length < 80 && !task.includes(" ") ? CHECK_BY_TASK.find(([, name]) => name.test(task))?.[0] : undefined;
}

export function purposeOf(step: Step): Purpose {
  const { program, args } = step;
  if (program === "git") return gitPurpose(step);
  const editsInPlace = (program === "sed" || program === "perl") && args.some((arg) => /^-\w*i|^--in-place/.test(arg));
  if (editsInPlace || CHANGES_FILES.has(program)) return "changes_files";
  if (program === "find" && args.some((arg) => arg === "-delete" || arg.startsWith("-exec"))) return "opaque";
  return LOOKS.has(program) ? "looks" : (checkOf(step) ?? "opaque");
}

/** Whether the program's first word says more about it than its name does. */
export function hasTasks({ program }: Step): boolean {
  return program === "git" || program === "gh" || program === "kubectl" || TASK_RUNNERS.has(program);
}
