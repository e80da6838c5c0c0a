import { existsSync } from "node:fs";
import { join } from "node:path";
import { FileError } from "../core/errors.js";
import type { SettingsFile } from "../core/install.js";
import { asString } from "../core/json.js";
import { listFolder, mayBeFolder, readText } from "../io/files.js";
import { doctorCommand } from "../sessions/read.js";
import { plural } from "../util/format.js";
import { type Advice, type Check, type Extension, failure, type Layer, type Subject } from "./check.js";
import { copiesOnPath } from "./check-binary.js";
import { previewFix } from "./check-setup.js";
import { hooksIn, missingPath, missingProgram } from "./hooks.js";
import type { RecentErrors } from "./recent-errors.js";
import { type Server, serversIn } from "./servers.js";

const VALID = "ok";
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---/;
const VARIABLE_WITHOUT_DEFAULT = /\$\{([A-Z_][A-Z0-9_]*)\}/g;

function trustOf(scope: SettingsFile["scope"], subject: Subject): Extension["trust"] {
  const trusted = scope === "project" ? subject.install.isTrusted(subject) : true;
  return trusted === undefined ? "unknown" : trusted ? "trusted" : "untrusted";
}

const activation = (enabled: boolean): Extension["activation"] => (enabled ? "enabled" : "disabled");

/** One line for a kind of extension. It fails if one that is switched on is invalid. */
function summarize(layer: Layer, items: Extension[], logNote: string, next: Advice): Check {
  const count = (test: (item: Extension) => boolean): number => items.filter(test).length;
  const invalid = count((item) => item.activation === "enabled" && item.validation !== VALID);
  const untrusted = count((item) => item.trust === "untrusted");
  const enabled = count((item) => item.activation === "enabled");
  if (items.length === 0) return { layer, status: "info", detail: "none found", items };
  const detail = `${items.length} found, ${enabled} enabled, ${untrusted} untrusted, ${invalid} invalid; ${logNote}`;
  if (invalid > 0) return { ...failure(layer, layer === "skills" ? "medium" : "high", detail, next), items };
  return { layer, status: untrusted > 0 ? "warn" : "ok", detail, items };
}

/** Failures in the logs get a line of their own: what failed may come from a plugin, or have been mended since. */
function recordedFailures(layer: "hooks" | "mcp", errors: RecentErrors, { env }: Subject): Check[] {
  const ref = errors.refs[layer];
  if (ref === undefined) return [];
  const counts = [...((layer === "hooks" ? errors.hooks : errors.servers) ?? [])];
  const detail = `failed in recent sessions: ${counts.map(([name, count]) => `${name} (${plural(count, "time")})`).join(", ")}`;
  const kinds = layer === "hooks" ? "hook" : "mcp_server,tool_result";
  return [
    {
      layer,
      status: "warn",
      detail,
      next: "See when.",
      command: doctorCommand(["evidence", ref, "--kind", kinds], env),
    },
  ];
}

function validateSkill(path: string): string {
  try {
    const text = readText(path);
    return text.startsWith("---") && !FRONT_MATTER.test(text) ? "its front matter is not closed" : VALID;
  } catch (error) {
    if (error instanceof FileError) return `SKILL.md cannot be read: ${error.reason}`;
    throw error;
  }
}

export function checkSkills(subject: Subject): Check {
  const folders = subject.install.skillFolders(subject);
  const items = folders
    .filter(({ path }, index) => folders.findIndex((other) => other.path === path) === index)
    .flatMap(({ path, scope }) =>
      listFolder(path).flatMap((entry): Extension[] => {
        const file = join(path, entry.name, "SKILL.md");
        const isDeadLink = !existsSync(join(path, entry.name));
        if (!mayBeFolder(entry) || !(isDeadLink || existsSync(file))) return [];
        const validation = isDeadLink ? "it is a link to nothing" : validateSkill(file);
        const trust = trustOf(scope, subject);
        return [{ name: entry.name, discovery: file, activation: "enabled", trust, validation, runtime_errors: null }];
      }),
    );
  return summarize("skills", items, "loading them leaves no log", "Mend or remove the skill's folder.");
}

export function checkPlugins(subject: Subject): Check {
  const items = subject.install.plugins(subject).map(
    ({ name, enabled, path }): Extension => ({
      name,
      discovery: path ?? subject.install.configRoot(subject.env),
      activation: activation(enabled),
      trust: "trusted",
      validation: path === undefined || existsSync(path) ? VALID : "its folder does not exist",
      runtime_errors: null,
    }),
  );
  return summarize("plugins", items, "loading them leaves no log", "Install the plugin again, or disable it.");
}

export function checkHooks(subject: Subject, errors: RecentErrors): Check[] {
  const { install, settings, runtime, env } = subject;
  const failures = recordedFailures("hooks", errors, subject);
  if (!install.hookRules)
    return [{ layer: "hooks", status: "info", detail: "they come from plugins, and are not inspected" }, ...failures];
  const enabled = !settings.some(({ data }) => data.disableAllHooks === true);
  const items = settings
    .flatMap((file) => hooksIn(file, install.hookRules))
    .map((hook): Extension => {
      const missing = missingProgram(hook, env);
      return {
        name: hook.matcher ? `${hook.event}:${hook.matcher}` : hook.event,
        discovery: hook.file.path,
        activation: activation(enabled),
        trust: trustOf(hook.file.scope, subject),
        validation: hook.dropped ? `not loaded: ${hook.dropped}` : missing ? `${missing} does not exist` : VALID,
        runtime_errors: errors.hooks ? (errors.hooks.get(hook.event) ?? 0) : null,
      };
    });
  const unread =
    errors.sessionsRead === 0 ? "no session to read failures from" : `${runtime.title} logs no hook failures`;
  const logNote = errors.hooks ? `${plural(errors.sessionsRead, "session")} read for failures` : unread;
  const next = previewFix(subject);
  return [summarize("hooks", items, logNote, next), ...failures];
}

function validateServer({ definition, dropped }: Server, { env, settings }: Subject): string {
  if (dropped) return `not loaded: ${dropped}`;
  const command = asString(definition.command) ?? "";
  if (/\s/.test(command) && !existsSync(command)) return "its command holds arguments, which belong in args";
  const missing = missingPath(command, env);
  if (missing) return `${missing} does not exist`;
  const usesOurPath = /^[\w.-]+$/.test(command) && !Object.hasOwn(Object(definition.env), "PATH");
  if (usesOurPath && copiesOnPath([command], env).length === 0) return `${command} is not on PATH`;
  const texts = Object.values(definition).flatMap((value) =>
    typeof value === "object" ? Object.values(Object(value)) : value,
  );
  const names = texts.flatMap((text) => [...(asString(text) ?? "").matchAll(VARIABLE_WITHOUT_DEFAULT)]);
  const isSet = (name: string): boolean =>
    name in env.vars ||
    /_(?:PROJECT_DIR|PLUGIN_ROOT)$/.test(name) ||
    settings.some(({ data }) => name in Object(data.env));
  const unset = names.map(([, name = ""]) => name).find((name) => !isSet(name));
  return unset ? `it needs ${unset}, which is not set` : VALID;
}

export function checkServers(subject: Subject, errors: RecentErrors): Check[] {
  const { install, settings, workspace } = subject;
  const all = [...settings, ...(install.workspaceSettings?.(settings, workspace) ?? [])];
  const items = serversIn(all, install).map(
    (server): Extension => ({
      name: server.name,
      discovery: server.file.path,
      activation: activation(server.enabled),
      trust: trustOf(server.file.scope, subject),
      validation: validateServer(server, subject),
      runtime_errors: errors.sessionsRead > 0 ? (errors.servers.get(server.name) ?? 0) : null,
    }),
  );
  const starts = install.serverLog
    ? `a failed start may show only in ${install.serverLog}`
    : "their starts leave no log";
  const check = summarize("mcp", items, `none was started; ${starts}`, "Correct the server's entry, or disable it.");
  return [check, ...recordedFailures("mcp", errors, subject)];
}
