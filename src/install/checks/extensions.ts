import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { SettingsFile } from "../../core/install.js";
import { asArray, asString } from "../../core/json.js";
import { doctorCommand } from "../../sessions/read.js";
import { plural } from "../../util/format.js";
import type { HookStatus } from "../hook-status.js";
import { commandFault, type ProgramFault, pathFault } from "../programs.js";
import { type Server, serversIn } from "../servers.js";
import { parsedFiles } from "../settings/load.js";
import { SKILL_FILE, skillFault, skillsIn } from "../skills.js";
import { copiesOnPath } from "./binary.js";
import {
  type Advice,
  checkOf,
  type ExaminedInstall,
  type Extension,
  failure,
  type Layer,
  type LayerCheck,
} from "./check.js";
import type { RecentErrors } from "./recent-errors.js";
import { editAdvice } from "./settings.js";

const VALID = "ok";
const VARIABLE_WITHOUT_DEFAULT = /\$\{([A-Z_][A-Z0-9_]*)\}/g;

function trustOf(scope: SettingsFile["scope"], subject: ExaminedInstall): Extension["trust"] {
  const trusted = scope === "project" ? subject.install.isTrusted(subject) : true;
  return trusted === undefined ? "unknown" : trusted ? "trusted" : "untrusted";
}

const inWords = (found: ProgramFault | undefined): string | undefined => found && `${found.path} ${found.fault}`;
const activation = (enabled: boolean): Extension["activation"] => (enabled ? "enabled" : "disabled");

/** One line for a kind of extension. It fails if one that is switched on is invalid. */
function summarize(layer: Layer, items: Extension[], logNote: string, next: Advice): LayerCheck {
  const count = (test: (item: Extension) => boolean): number => items.filter(test).length;
  const invalid = count((item) => item.activation === "enabled" && item.validation !== VALID);
  const untrusted = count((item) => item.activation === "enabled" && item.trust === "untrusted");
  const enabled = count((item) => item.activation === "enabled");
  if (items.length === 0) return { layer, status: "info", detail: "none found", items };
  const detail = `${items.length} found, ${enabled} enabled, ${untrusted} untrusted, ${invalid} invalid; ${logNote}`;
  if (invalid > 0) return failure(layer, layer === "skills" ? "medium" : "high", detail, next, { items });
  return { layer, status: untrusted > 0 ? "warn" : "ok", detail, items };
}

/** Failures in the logs get a line of their own: what failed may come from a plugin, or have been mended since. */
function recordedFailures(layer: "hooks" | "mcp", errors: RecentErrors, { env }: ExaminedInstall): LayerCheck[] {
  const ref = errors.refs[layer];
  if (ref === undefined) return [];
  const counts = [...((layer === "hooks" ? errors.hooks : errors.servers) ?? [])];
  const detail = `failed in recent sessions: ${counts.map(([name, count]) => `${name} (${plural(count, "time")})`).join(", ")}`;
  const kinds = layer === "hooks" ? "hook" : "mcp_server,tool_result";
  const command = doctorCommand(["evidence", ref, "--kind", kinds], env);
  return [checkOf(layer, "warn", detail, { next: "See when.", command })];
}

export function checkSkills(subject: ExaminedInstall): LayerCheck {
  const folders = subject.install.skillFolders(subject);
  const items = folders
    .filter(({ path }, index) => folders.findIndex((other) => other.path === path) === index)
    .flatMap(({ path, scope }) =>
      skillsIn(path, subject.install).map((folder): Extension => {
        const [name, file] = [basename(folder), join(folder, SKILL_FILE)];
        const validation = existsSync(folder)
          ? (skillFault(file, subject.install) ?? VALID)
          : "it is a link to nothing";
        const isOff = subject.install.isSwitchedOff?.({ kind: "skill", name, path: file }, subject);
        const state = { activation: activation(!isOff), trust: trustOf(scope, subject), validation };
        return { name, discovery: file, ...state, runtime_errors: null };
      }),
    );
  const ownList = subject.install.ownCommands?.listSkills;
  const logNote = ownList ? `\`${ownList}\` lists those that load` : "loading them leaves no log";
  return summarize("skills", items, logNote, "Mend or remove the skill's folder.");
}

export function checkPlugins(subject: ExaminedInstall): LayerCheck {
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

function validateHook({ dropped, unmatched, handler, command = "" }: HookStatus, subject: ExaminedInstall): string {
  if (dropped) return `not loaded: ${dropped}`;
  if (unmatched) return `it never fires: ${unmatched.cause}. ${unmatched.remedy}`;
  return (
    inWords(handler.args ? pathFault(command, subject.env) : commandFault(command, subject.install, subject)) ?? VALID
  );
}

export function checkHooks(subject: ExaminedInstall, errors: RecentErrors): LayerCheck[] {
  const { install, runtime, hooks } = subject;
  const failures = recordedFailures("hooks", errors, subject);
  if (!install.hookRules)
    return [{ layer: "hooks", status: "info", detail: "they come from plugins, and are not inspected" }, ...failures];
  const items = hooks.map((hook): Extension => {
    const { event, matcher, file, enabled, approval = "given" } = hook;
    return {
      name: matcher ? `${event}:${matcher}` : event,
      discovery: file.path,
      activation: activation(enabled),
      trust: approval === "given" ? trustOf(file.scope, subject) : "untrusted",
      validation: validateHook(hook, subject),
      runtime_errors: errors.hooks ? (errors.hooks.get(event) ?? 0) : null,
    };
  });
  const unread =
    errors.sessionsRead === 0 ? "no session to read failures from" : `${runtime.title} logs no hook failures`;
  const logNote = errors.hooks ? `${plural(errors.sessionsRead, "session")} read for failures` : unread;
  const repairable = hooks.flatMap(({ repair, file }) => (repair ? file.path : []));
  const advice = editAdvice(repairable, subject, "Correct the hook, or remove it.");
  const summary = summarize("hooks", items, logNote, advice);
  const waiting = hooks.filter(
    ({ enabled, approval }) => enabled && (approval === "missing" || approval === "changed"),
  );
  if (waiting.length === 0) return [summary, ...failures];
  const names = waiting.map(
    ({ event, approval }) => `${event} (${approval === "changed" ? "edited since" : "never approved"})`,
  );
  const detail = `these do not run until they are approved: ${names.join(", ")}`;
  return [summary, { layer: "hooks", status: "warn", detail, next: install.hookRules.howToApprove }, ...failures];
}

function validateServer({ definition, dropped }: Server, { env, settings }: ExaminedInstall): string {
  if (dropped) return `not loaded: ${dropped}`;
  // Some agents give the program and its arguments as one list.
  const command = asString(definition.command) ?? asString(asArray(definition.command)[0]) ?? "";
  if (/\s/.test(command) && !existsSync(command))
    return `its command holds arguments, which belong in ${Array.isArray(definition.command) ? "items of their own" : "args"}`;
  const fault = inWords(pathFault(command, env));
  if (fault) return fault;
  const usesOurPath =
    /^[\w.-]+$/.test(command) && !Object.hasOwn(Object(definition.env ?? definition.environment), "PATH");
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

export function checkServers(subject: ExaminedInstall, errors: RecentErrors): LayerCheck[] {
  const { install, settings, workspace } = subject;
  const skipped = parsedFiles(subject.files.filter((file) => file.skipped));
  const all = [...settings, ...skipped, ...(install.workspaceSettings?.(settings, workspace) ?? [])];
  const servers = serversIn(all, install).map((server) => {
    const isOff = install.isSwitchedOff?.({ kind: "server", name: server.name, path: server.file.path }, subject);
    return {
      ...server,
      enabled: server.enabled && !isOff,
      dropped: install.whyNoServers?.(server.file) ?? server.dropped,
    };
  });
  const items = servers.map(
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
  const required = servers.find(
    ({ definition, enabled }, index) => enabled && definition.required === true && items[index]?.validation !== VALID,
  );
  const stakes = required ? `${required.name} is required, so no session starts without it. ` : "";
  const next = `${stakes}Correct the server's entry, or disable it.`;
  const check = summarize("mcp", items, `none was started; ${starts}`, next);
  return [check, ...recordedFailures("mcp", errors, subject)];
}
