import type { CheckKind } from "../core/work.js";
import { rowOfWord, words } from "../util/words.js";

/** What programs do. To teach the doctor another, add its name to a row. Names are in lower case. */

/**
 * What a step is for. `prepares` sets the scene for later steps, `looks` changes nothing, and `inspects_git` reads the
 * repository's state. `changes_files` is a known way to alter the work tree, and `formats` only lays code out.
 * `adds_package` changes the dependencies. `service` installs something or talks to a service, and runs none of the
 * project's code. `unknown` could be anything.
 */
export type Purpose =
  | CheckKind
  | "commit"
  | "push"
  | "prepares"
  | "looks"
  | "inspects_git"
  | "makes_folder"
  | "changes_files"
  | "formats"
  | "adds_package"
  | "service"
  | "unknown";

export const PURPOSE_OF_PROGRAM = rowOfWord<Purpose>({
  prepares: `: . alias cd chdir chcp echo export popd pop-location pushd push-location set set-location
    set-strictmode sl source trap ulimit umask unset write-host`,
  looks: `[ ag awk basename cat column command cut date df diff dir dirname du egrep exit false fd fgrep file find findstr
    grep head jq less ls lsof nl pgrep printenv printf ps pwd readlink realpath rg sed seq sleep sort stat tac tail test
    tr tree true type uname uniq wait wc where which whoami xxd
    foreach-object format-list format-table get-childitem get-command get-content get-date get-item get-location
    get-process measure-object out-null out-string resolve-path select-object select-string sort-object start-sleep
    test-path where-object write-output`,
  makes_folder: "md mkdir",
  changes_files: `chmod cp ln mv patch rm rmdir tee touch truncate unlink copy del erase move rd ren
    add-content copy-item move-item new-item out-file remove-item rename-item set-content`,
  formats: "black clang-format dprint gofmt gofumpt goimports isort prettier rustfmt shfmt swiftformat",
  service: "apt apt-get aws az brew code gcloud gh glab kill open pip pip3 pkill rsync scp shell xargs",
  tests: `ava bats ctest cypress invoke-pester jest karma mocha nose2 pest phpunit playwright prove py.test pytest rspec
    tap tox unittest vitest`,
  lint: `actionlint biome eslint flake8 golangci-lint oxlint pre-commit prek py_compile pylint rubocop ruff shellcheck
    stylelint swiftlint`,
  typecheck: "basedpyright flow mypy pyright tsc tsgo ty vue-tsc",
  build: "cc clang esbuild g++ gcc javac msbuild ninja rollup rustc tsup webpack",
});

/** Any other task of git only looks or prepares. Those that are `service` may make a commit. */
export const PURPOSE_OF_GIT_TASK = rowOfWord<Purpose>({
  commit: "commit",
  push: "push",
  inspects_git: "branch diff log ls-remote reflog remote rev-list rev-parse show status",
  changes_files: "apply checkout clean mv reset restore rm stash switch",
  service: "am cherry-pick merge pull rebase revert subtree",
});

/** Whole spellings, as a program and its first word, that the general rules would get wrong. */
export const PURPOSE_OF_SPELLING: ReadonlyMap<string, Purpose> = new Map([
  ["bash -n", "lint"],
  ["sh -n", "lint"],
  ["zsh -n", "lint"],
  ["node --check", "lint"],
  ["php -l", "lint"],
  ["ruby -c", "lint"],
  ["cargo check", "typecheck"],
  ["make check", "tests"],
  ["npm ci", "service"],
  ["npm t", "tests"],
]);

/** What the name of a task or a script says that it checks. The first that fits counts. */
export const CHECK_OF_TASK: readonly (readonly [CheckKind, RegExp])[] = [
  ["typecheck", /type-?check|check[-:_]?types|^types?$|^tsc(?::|$)/],
  ["lint", /lint|^clippy$|^vet$/],
  ["tests", /(?:^|[^a-z])(?:(?:nex|vi|py|run)?tests?|specs?|jest|e2e|smoke)(?:[^a-z]|$)/],
  ["build", /^(?:\w{1,20}:)?(?:build|compile|assemble|package)(?:[^a-z]|$)/],
  ["all", /^(?:verify|validate|checks?|ci|gate|preflight|pre-?commit|qa)(?:[^a-z]|$)/],
];

/** Programs whose first words name a task or a script of the project. */
export const TASK_RUNNERS =
  words(`astro bash bazel bun cabal cargo cmake composer dart deno docker dotnet flutter go gradle
  gradlew just make mise mix mvn mvnw next node npm nx php pnpm python python3 rails rake ruby sbt sh stack swift task
  ts-node tsx turbo vite xcodebuild yarn zig`);
/** These end on a line of their own whenever a task fails. */
export const REPORT_FAILURE = words("bun gradle gradlew just make mise mvn nx pnpm turbo yarn");
/** Their last lines name an error whenever they fail, so other words in the output do not matter. */
export const NAME_EACH_ERROR = words("tsc tsgo vue-tsc");
/** These talk to a server or to the system. They run no check, and change neither the work tree nor git. */
export const ASK_A_SERVER = words(
  "curl dig http journalctl kubectl mongosh mysql nc netstat ping psql redis-cli sqlite3 ss uptime wget",
);
export const RUN_SERVERS = words("killall pm2 systemctl terraform");
/** Other programs whose first word says more than their name. */
export const HAVE_TASKS = words("gh git kubectl");
/** Their task is a file, or code that they are given in line. */
export const INTERPRETER = /^(?:(?:ba)?sh|bun|deno|node|perl|php|py|python[\d.]*|ruby|ts-node|tsx)$/;

/** Checks of one kind and one toolchain are the same check. A program that is in no row, such as `make`, may run any. */
export const TOOLCHAIN_OF_PROGRAM = rowOfWord({
  javascript: `astro ava biome bun deno eslint esbuild jest karma mocha next node npm nx oxlint pnpm rollup tap tsc tsgo
    tsup turbo vite vitest vue-tsc webpack yarn`,
  browser: "cypress playwright",
  python: "basedpyright flake8 mypy nose2 py.test py_compile pylint pyright pytest python python3 ruff tox ty unittest",
  go: "go golangci-lint",
  rust: "cargo rustc",
  jvm: "gradle gradlew javac mvn mvnw sbt",
  dotnet: "dotnet msbuild",
  ruby: "rails rake rspec rubocop ruby",
  php: "composer pest php phpunit",
  swift: "swift swiftlint xcodebuild",
  shell: "bats shellcheck",
});

const TOOLCHAIN_OF_EXTENSION = rowOfWord({
  javascript: "astro cjs cts js jsx mjs mts svelte ts tsx vue",
  python: "py",
  go: "go",
  rust: "rs",
  jvm: "java kt kts scala",
  dotnet: "cs fs",
  ruby: "rb",
  php: "php",
  swift: "swift",
  shell: "sh",
  c: "c cc cpp h hpp",
});

export const toolchainOfFile = (name: string): string | undefined =>
  TOOLCHAIN_OF_EXTENSION.get(name.slice(name.lastIndexOf(".") + 1));

/** The file that `add` or `install NAME` changes. */
export const MANIFEST_OF_PROGRAM = rowOfWord({
  "package.json": "bun npm pnpm yarn",
  "Cargo.toml": "cargo",
  "pyproject.toml": "poetry uv",
  "composer.json": "composer",
});

/** A chain is named by its weightiest step. Purposes in one row weigh the same, and the lightest come first. */
export const PURPOSES_BY_WEIGHT: readonly (readonly Purpose[])[] = [
  ["prepares"],
  ["looks"],
  ["inspects_git"],
  ["makes_folder"],
  ["changes_files", "formats"],
  ["adds_package", "service", "unknown"],
  ["lint", "typecheck", "build"],
  ["tests", "all"],
  ["commit"],
  ["push"],
];
