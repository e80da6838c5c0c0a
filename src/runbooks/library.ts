import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Environment } from "../core/environment.js";
import { DoctorError, FileError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Check, LoadedRunbook, Runbook } from "../core/runbook.js";
import type { Unreadable } from "../core/session.js";
import { xdgFolder } from "../io/environment.js";
import { listFolder, readText } from "../io/files.js";
import { packageFile } from "../io/package-files.js";
import { projectFile } from "../io/project-files.js";
import { byText, getOrAdd } from "../util/collections.js";

const MARKDOWN = /\.md$/i;

export interface RunbookFile {
  name: string;
  path: string;
  source: LoadedRunbook["source"];
}

/** In rising precedence: a later runbook replaces an earlier one of the same name. */
export function runbookFolders(env: Environment): Record<"bundled" | "user" | "project", string> {
  const user = join(xdgFolder(env, "XDG_CONFIG_HOME"), "agent-doctor", "runbooks");
  return { bundled: packageFile("runbooks"), user, project: projectFile("runbooks", env) };
}

type Prebuilt = Record<string, { text: string; runbook: Runbook }>;
let parsedAtBuild: Prebuilt | undefined;

/** The build parses the bundled runbooks, so that a run need not load a YAML parser unless a text has changed. */
function prebuilt(): Prebuilt {
  const path = packageFile("dist", "runbooks.json");
  parsedAtBuild ??= existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Prebuilt) : {};
  return parsedAtBuild;
}

/** Without its checks the tool would call every session healthy. */
function requireBundled(files: readonly RunbookFile[]): void {
  const found = new Set(files.flatMap(({ name, source }) => (source === "bundled" ? name : [])));
  const missing = Object.keys(prebuilt()).find((name) => !found.has(name));
  if (found.size > 0 && !missing) return;
  const path = packageFile("runbooks", found.size > 0 ? `${missing}.md` : "");
  throw new DoctorError(`this copy of agent-doctor is incomplete: it cannot find ${path}. Install it again.`);
}

/** For each runbook's name, the files of that name, from the highest precedence to the lowest. */
function runbookVersions(env: Environment, unreadable: Unreadable[]): RunbookFile[][] {
  const files = new Map<string, RunbookFile[]>();
  for (const [source, folder] of Object.entries(runbookFolders(env)) as [RunbookFile["source"], string][]) {
    for (const entry of listFolder(folder, unreadable)) {
      const name = entry.name.replace(MARKDOWN, "");
      const isRunbook = name !== entry.name && !/^(?:\.|readme$)/i.test(name);
      if (isRunbook) getOrAdd(files, name, () => []).unshift({ name, path: join(folder, entry.name), source });
    }
  }
  requireBundled([...files.values()].flat());
  return [...files].sort(byText(([name]) => name)).map(([, versions]) => versions);
}

export function runbookFiles(env: Environment, unreadable: Unreadable[] = []): RunbookFile[] {
  return runbookVersions(env, unreadable).flatMap((versions) => versions.slice(0, 1));
}

export function findRunbookFile(nameOrPath: string, env: Environment): RunbookFile {
  if (/[/\\]/.test(nameOrPath) || MARKDOWN.test(nameOrPath)) {
    return { name: basename(nameOrPath).replace(MARKDOWN, ""), path: resolve(env.cwd, nameOrPath), source: "path" };
  }
  const files = runbookFiles(env);
  const file = files.find(({ name }) => name === nameOrPath);
  if (file) return file;
  throw new DoctorError(
    `unknown runbook "${nameOrPath}". The runbooks are ${files.map(({ name }) => name).join(", ")}.`,
  );
}

export async function loadRunbook(file: RunbookFile): Promise<LoadedRunbook> {
  const text = readText(file.path);
  const ready = own(prebuilt(), file.name);
  if (ready?.text === text) return { ...ready.runbook, ...file };
  const { runbook, errors } = (await import("./parse.js")).parseRunbook(file.name, text);
  if (errors.length === 0) return { ...runbook, ...file };
  throw new DoctorError(errors.map(({ line, message }) => `${file.path}:${line}: ${message}`).join("\n"));
}

/**
 * Every runbook that loads. One that does not is reported, and the one that it would replace runs in its place.
 * A bundled one that was built without a `wanted` check is left out unread.
 */
export async function loadRunbooks(
  env: Environment,
  wanted?: (check: Check) => boolean,
): Promise<{ runbooks: LoadedRunbook[]; unreadable: Unreadable[] }> {
  const runbooks: LoadedRunbook[] = [];
  const unreadable: Unreadable[] = [];
  for (const versions of runbookVersions(env, unreadable)) {
    for (const file of versions) {
      if (wanted && file.source === "bundled" && own(prebuilt(), file.name)?.runbook.checks.some(wanted) === false)
        break;
      try {
        runbooks.push(await loadRunbook(file));
        break;
      } catch (error) {
        if (!(error instanceof DoctorError)) throw error;
        const cause = error instanceof FileError ? error.reason : error.message.replaceAll(`${file.path}:`, "line ");
        unreadable.push({ path: file.path, error: cause });
      }
    }
  }
  return { runbooks, unreadable };
}

/** The folders of runbooks that the user may write to. */
export type RunbookFolder = "user" | "project";
