import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { DoctorError, FileError } from "../../core/errors.js";
import { asArray, asObject, asText, asTime, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { pathFolders } from "../../io/environment.js";
import { listFolder, readText } from "../../io/files.js";
import { byText } from "../../util/collections.js";
import { DAY_MS } from "../../util/format.js";
import { optionalText } from "./fields.js";
import type { PluginFinding } from "./go-schema.js";

const STALE_DAYS = 30;
const MANIFESTS = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];
const COMPONENT_FILES = ["hooks/hooks.json", ".mcp.json"];
const REINSTALL = "Uninstall the plugin and install it again.";
const ADD_AGAIN = "Remove the marketplace and add it again.";

type Category = PluginFinding["category"];
const ok = (category: Category, message: string): PluginFinding => ({ level: "OK", category, message });
const problem =
  (level: "WARN" | "FAIL") =>
  (category: Category, message: string, remediation: string): PluginFinding => ({
    level,
    category,
    message,
    remediation,
  });
const [warn, fail] = [problem("WARN"), problem("FAIL")];

/** A JSON object, or why the file does not hold one. Neither if there is no file. */
function loadObject(path: string): { fields?: JsonObject; fault?: string } {
  try {
    const fields = parseJson(readText(path));
    return isObject(fields) ? { fields } : { fault: `${path} is not a JSON object` };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return error.missing ? {} : { fault: error.message };
  }
}

function sortedEntries(path: string, pick: (fields: JsonObject) => unknown): [string, unknown][] {
  const { fields = {}, fault } = loadObject(path);
  if (fault) throw new DoctorError(fault);
  return Object.entries(asObject(pick(fields))).sort(byText(([name]) => name));
}

function isAllowed(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

const isFromFolder = ({ source }: JsonObject): boolean => (asObject(source).source ?? source) === "directory";

function pluginFindings(key: string, entry: JsonObject): PluginFinding[] {
  const folder = asText(entry.installPath);
  if (!existsSync(folder)) return [fail("registry", `${key}: its folder ${folder} does not exist`, REINSTALL)];
  const findings: PluginFinding[] = [];
  const manifest = MANIFESTS.map((name) => loadObject(join(folder, name))).find((file) => file.fields ?? file.fault);
  const [registered, actual] = [optionalText(entry.version), optionalText(manifest?.fields?.version)];
  if (registered && actual && registered !== actual)
    findings.push(warn("registry", `${key}: registered as version ${registered}, but ${actual} is on disk`, REINSTALL));
  if (entry.enabled !== false) {
    const files = [manifest, ...COMPONENT_FILES.map((name) => loadObject(join(folder, name)))];
    // Claude Code's entries have no `enabled`, and its plugins need no manifest.
    const lacksManifest = entry.enabled === true && !manifest ? `it has no ${MANIFESTS[0]}` : undefined;
    const fault = files.find((file) => file?.fault)?.fault ?? lacksManifest;
    findings.push(
      fault ? fail("component", `${key}: does not load: ${fault}`, REINSTALL) : ok("component", `${key}: loads`),
    );
  }
  if (entry.autoUpgrade === true && isFromFolder(entry)) {
    const message = `${key}: auto-upgrade is on, but a plugin from a directory has nothing to upgrade from`;
    findings.push(warn("autoupgrade", message, "Turn auto-upgrade off for this plugin."));
  }
  return findings;
}

function strayFolders(root: string, entries: JsonObject[]): PluginFinding[] {
  const subfolders = (folder: string): string[] =>
    listFolder(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
  const used = new Set(entries.map((entry) => resolve(asText(entry.installPath))));
  const stray = subfolders(join(root, "cache"))
    .flatMap(subfolders)
    .flatMap(subfolders)
    .filter((path) => !used.has(path));
  const remedy = "Delete the folder once no running session uses it.";
  return stray.sort().map((path) => warn("registry", `no installed plugin uses the cache folder ${path}`, remedy));
}

function marketplaceFinding(name: string, entry: JsonObject, now: number): PluginFinding {
  const folder = asText(entry.installLocation);
  const broken = (cause: string): PluginFinding => fail("marketplace", `${name}: ${cause}`, ADD_AGAIN);
  if (!existsSync(folder)) return broken(`its folder ${folder} does not exist`);
  // Claude Code downloads its own marketplace as an archive, and marks it so.
  const isFetched = [".git", ".gcs-sha"].some((marker) => existsSync(join(folder, marker)));
  if (!isFetched && !isFromFolder(entry)) return broken(`${folder} is not a git clone`);
  const catalogue = join(folder, ".claude-plugin", "marketplace.json");
  const { fields, fault } = loadObject(catalogue);
  if (!fields) return broken(fault ?? `${catalogue} does not exist`);
  const age = (now - (asTime(entry.lastUpdated) ?? now)) / DAY_MS;
  if (age <= STALE_DAYS || isFromFolder(entry)) return ok("marketplace", `${name}: sound`);
  return warn("marketplace", `${name}: last updated ${Math.floor(age)} days ago`, "Refresh the marketplace.");
}

function environmentFindings(root: string, env: Environment): PluginFinding[] {
  const git = env.platform === "win32" ? "git.exe" : "git";
  const hasGit = pathFolders(env).some((folder) => isAllowed(join(folder, git), constants.X_OK));
  let nearest = root;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  const state = nearest === root ? "is writable" : "does not exist yet, and can be created";
  return [
    hasGit ? ok("environment", "git is on PATH") : warn("environment", "git is not on PATH", "Install git."),
    isAllowed(nearest, constants.W_OK)
      ? ok("environment", `the store ${root} ${state}`)
      : fail("environment", `the store ${root} is not writable`, `Give your user write access to ${nearest}.`),
  ];
}

/** Checks a plugin store without writing to it. Its files have the layout of Claude Code's. */
export function checkPlugins(root: string, env: Environment): PluginFinding[] {
  const registry = sortedEntries(join(root, "installed_plugins.json"), (fields) => fields.plugins);
  const installs = registry.flatMap(([key, list]) =>
    (isObject(list) ? [list] : asArray(list)).map((entry) => ({ key, entry: asObject(entry) })),
  );
  const marketplaces = sortedEntries(join(root, "known_marketplaces.json"), (fields) => fields);
  return [
    ...installs.flatMap(({ key, entry }) => pluginFindings(key, entry)),
    ...strayFolders(
      root,
      installs.map(({ entry }) => entry),
    ),
    ...marketplaces.map(([name, entry]) => marketplaceFinding(name, asObject(entry), env.now)),
    ...environmentFindings(root, env),
  ];
}
