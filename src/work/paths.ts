import type { KnownFile, Role } from "../core/work.js";
import { digest } from "../util/digest.js";
import { fileName } from "../util/file-name.js";
import { memoized } from "../util/memo.js";
import { shortName } from "./names.js";
import type { Step } from "./shell/step.js";

/** A whole path has forward slashes, and starts at `/`, at `~`, or at `.` where the workspace is not known. */

const PART_KEY_LENGTH = 8;
/** No system has a longer path, and a key is made by recursion. */
const LONGEST_PATH = 4096;
const IN_HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=$|[/\\])/;
const DRIVE = /^([A-Za-z]):(?=$|[/\\])/;
/** Most paths are plain, and have only to be joined to their folder. */
const NEEDS_TIDYING = /[^ -[\]-}]|^$|^\$|^.:|\/\/|\/$|(?:^|\/)\.\.?(?:\/|$)/;
const VARIABLE = /\$(?:env:)?(\w+)|\$\{(\w+)\}/g;

/** The home folder at the start of a whole path. */
export const HOME = /^(?:\/[a-z])?\/(?:home|Users)\/[^/]{1,100}|^\/root(?=\/)/;

export const isOnWindows = (path: string): boolean => DRIVE.test(path);

/** `from` is the whole path of the folder in which a relative path starts. A drive is spelled as Git Bash does. */
export function wholePath(path: string, from = "."): string {
  if (!NEEDS_TIDYING.test(path)) return path[0] === "/" ? path : `${from === "/" ? "" : from}/${path}`;
  const spelled = path.replace(IN_HOME, "~").replace(DRIVE, (_, drive: string) => `/${drive.toLowerCase()}`);
  // A variable that was not expanded may stand for any folder.
  const parts = (/^(?:[/\\$]|~(?:[/\\]|$))/.test(spelled) ? spelled : `${from}/${spelled}`).normalize().split(/[/\\]/);
  const kept = parts.slice(0, 1);
  for (const part of parts.slice(1)) {
    if (part === "..") kept.length = Math.max(1, kept.length - 1);
    else if (part !== "" && part !== ".") kept.push(part);
  }
  return kept.join("/") || "/";
}

function expanded(word: string, { variables }: Step): string {
  if (variables.size === 0 || !word.includes("$")) return word;
  const expand = (text: string): string =>
    text.replace(VARIABLE, (all, one, other) => variables.get(one ?? other) ?? all);
  // A variable is often made of another.
  return expand(expand(word));
}

/** The folder in which a step runs, given the one in which its line started. */
export function folderOf(step: Step, start: string): string {
  const { program, args, folders } = step;
  let folder = start;
  for (const next of folders) folder = wholePath(expanded(next, step), folder);
  return program === "git" && args[0] === "-C" ? wholePath(expanded(args[1] ?? "", step), folder) : folder;
}

/** The whole path that a word of a step names. */
export function pathIn(step: Step, word: string, start: string): string {
  return wholePath(expanded(word, step), folderOf(step, start));
}

export function pathsIn(step: Step, words: readonly string[], start: string): string[] {
  const folder = words.length > 0 ? folderOf(step, start) : start;
  return words.map((word) => wholePath(expanded(word, step), folder));
}

/** The marks `.` and `~` stay as they are, so that a key can be spelled out once those folders are known. */
export function pathKey(path: string): string {
  const slash = path.lastIndexOf("/");
  const name = path.slice(slash + 1);
  const own = name === "" || name === "." || name === "~" ? name : digest(name).slice(0, PART_KEY_LENGTH);
  return slash > 0 && path.length < LONGEST_PATH ? folderKey(path.slice(0, slash)) + own : own;
}

/** The key of a file and its folder alone. */
export const keyOfEnd = (key: string): string => key.slice(-2 * PART_KEY_LENGTH);

export const keyOfName = (key: string): string => key.slice(-PART_KEY_LENGTH);

const folderKey = memoized(pathKey);

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path[folder.length] ?? "/") === "/";

const TEMPORARY =
  /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders)|dev)\/|^\$\{?(?:env:)?TE?MP|^\$\(mktemp|\/AppData\/Local\/Temp\//i;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|mm?|c|h|cc|cpp|hpp|cs|fs|php|exs?|erl|hs|ml|lua|dart|zig|vue|svelte|astro|sh|ps1|sql)$/;
const TEST = /(?:^|[/._-])(?:tests?|specs?)(?:[/._-]|$)|Tests?\.\w{1,6}$|conftest\.py$/;

/** By the path within the workspace. The first that fits counts, and source is tried last. */
const ROLES: readonly (readonly [Role, RegExp])[] = [
  ["generated", /[.-]lock(?:\.\w{1,5}|b)?$|\.(?:sum|snap|log|out|pyc|tsbuildinfo|min\.js|map)$/],
  ["generated", /(?:^|\/)(?:node_modules|generated|__pycache__|\.next|\.cache|\.DS_Store)(?:\/|$)/],
  ["generated", /^(?:(?!src\/|scripts\/)[^/]+\/){0,2}(?:dist|build|target|coverage)(?:\/|$)/],
  ["scratch", /^(?:\.?te?mp|scratch)\/|^(?:debug|te?mp|scratch|repro)(?:[_-][\w-]{1,60}|\d{0,3})\.\w{1,4}$/],
  ["prose", /\.(?:mdx?|txt|rst|adoc)$/i],
  ["check_settings", /(?:^|\/)\.?(?:eslint|biome\.json|golangci|rubocop|pre-commit-config|flake8|tsconfig)[^/]*$/],
  ["check_settings", /(?:^|\/)\.?(?:(?:ruff|clippy|pyproject)\.toml|(?:mypy|pytest|tox)\.ini|setup\.cfg|coveragerc)$/],
  ["check_settings", /(?:^|\/)(?:jest|vitest|playwright)\.config\.\w+$/],
  [
    "check_settings",
    /(?:^|\/)(?:\.github\/workflows\/|\.husky\/|\.gitlab-ci\.yml$|\.?(?:lefthook|codecov)\.ya?ml$|phpunit\.xml)/,
  ],
];

function roleOf(path: string, workspace: string): Role {
  const isInside = isWithin(path, workspace);
  if (!isInside && TEMPORARY.test(path)) return "scratch";
  // The folders above a project say nothing about its files.
  const within = isInside ? path.slice(workspace.length + 1) : path.split("/").slice(-3).join("/");
  const role = ROLES.find(([, pattern]) => pattern.test(within))?.[0];
  return role ?? (SOURCE.test(within) ? (TEST.test(within) ? "test" : "source") : "other");
}

/** A session comes back to the same few files. Only a file's role depends on the workspace. */
const lastKnown = memoized((): { workspace?: string; file?: KnownFile } => ({ workspace: undefined, file: undefined }));

export function knownFile(path: string, workspace: string): KnownFile {
  const last = lastKnown(path);
  if (!last.file || last.workspace !== workspace)
    [last.workspace, last.file] = [
      workspace,
      { key: pathKey(path), name: shortName(fileName(path)), role: roleOf(path, workspace) },
    ];
  return last.file;
}

/** What a check can cover. */
export const isCode = (role: Role | undefined): boolean => role === "source" || role === "test";

/** Nobody would miss such a file. */
export const isDisposable = (role: Role | undefined): boolean => role === "generated" || role === "scratch";

/** A change to any other file cannot break anything. */
export const isProduct = (role: Role): boolean => role !== "prose" && !isDisposable(role);
