import { lstatSync, realpathSync, rmSync } from "node:fs";
import { AGENTS, agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { leftAlone, UsageError } from "../../core/errors.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { isObject, parseJson } from "../../core/json.js";
import { copiesOnPath } from "../../install/checks/binary.js";
import { hookStatuses } from "../../install/hook-status.js";
import { isOnlyOwnHook, ownHookLine, runsOwnHook, windowsHookLine } from "../../install/own-hook/command.js";
import { ownHookEvents } from "../../install/own-hook/traces.js";
import { settingsDiff } from "../../install/settings/diff.js";
import { type EditableFile, readEditable } from "../../install/settings/editable-file.js";
import { repeatedKeys } from "../../install/settings/json-text.js";
import { decodeSettings, describeFault, loadSettings } from "../../install/settings/load.js";
import { loadSetup } from "../../install/settings/setup.js";
import { backupsOf } from "../../io/backups.js";
import { readBytes } from "../../io/files.js";
import { packageFile } from "../../io/package-files.js";
import { replaceFile, requireReplaceable } from "../../io/replace-file.js";
import { writeAtomically } from "../../io/write.js";
import { handlersIn, withHook, withoutHook } from "./edit.js";

const orNoSettings = (text: string): string => (text.trim() ? text : "{}\n");

export interface HookInstallOptions {
  steer?: boolean;
  dryRun?: boolean;
}

export interface HookEdit {
  runtime: string;
  action: "install" | "uninstall";
  path: string;
  /** Empty if there was nothing to change. */
  diff: string;
  written: boolean;
  backup: string | null;
  /** What is left for the user to do. */
  next: string | null;
}

interface Target extends EditableFile {
  runtime: string;
  install: Install;
  events: string[];
}

function requireEditable(file: SettingsFile, events: readonly string[]): void {
  const [loaded] = loadSettings([file]);
  const { fault, unreadable, encoding, data: { hooks = {} } = {} } = loaded ?? {};
  const misshapen = isObject(hooks)
    ? events.find((event) => event in hooks && !Array.isArray(hooks[event]))
    : undefined;
  const cause =
    unreadable ??
    (fault && describeFault(fault)) ??
    (encoding === "UTF-16" ? "it is saved as UTF-16" : undefined) ??
    (isObject(hooks) ? misshapen && `hooks.${misshapen} is not a list` : "hooks is not an object");
  if (cause) throw leftAlone(file.path, `${cause}. \`agent-doctor fix\` may mend it.`);
}

async function targetOf(name: string, env: Environment): Promise<Target> {
  const agent = agentNamed(name);
  const install = agent.hook && (await agent.install?.());
  const file = install
    ?.settingsFiles(env)
    .find(({ scope, hooks, syntax }) => scope === "user" && hooks && syntax === "json");
  if (!install || !file) {
    const able = AGENTS.flatMap((one) => (one.hook ? one.name : []));
    throw new UsageError(`there is no hook for ${agent.title}, only for ${able.join(" and ")}`);
  }
  const events = ownHookEvents(agent);
  requireEditable(file, events);
  const editable = readEditable(file.path);
  if (repeatedKeys(editable.text).some(([key]) => key === "hooks"))
    throw leftAlone(file.path, "its hooks have a key twice, and the agent sees only the last");
  return { runtime: agent.name, install, events, ...editable };
}

/** Whole paths, since an agent that an editor starts may have another PATH. A link on PATH outlasts an upgrade of Node. */
function hookLines({ runtime, events }: Target, steer: boolean | undefined, env: Environment): Map<string, string> {
  const node = copiesOnPath(["node"], env).find((path) => realpathSync(path) === realpathSync(process.execPath));
  const program = [node ?? process.execPath, packageFile("dist", "agent-doctor.js")];
  const lineFor = (event: string): string =>
    env.platform === "win32"
      ? windowsHookLine(program, agentNamed(runtime), steer)
      : ownHookLine(program, runtime, event, steer);
  return new Map(events.map((event) => [event, lineFor(event)]));
}

/** An `after` of undefined removes the file. */
function applyEdit(
  { runtime, path, bytes, mark, text }: Target,
  after: string | undefined,
  env: Environment,
  dryRun = false,
): Omit<HookEdit, "action" | "next"> {
  const diff = settingsDiff(path, text, after ?? "", isOwnLine);
  if (diff !== "" && bytes) requireReplaceable(path);
  const written = diff !== "" && !dryRun;
  let backup: string | null = null;
  if (written && after === undefined) rmSync(path);
  else if (written && bytes) backup = replaceFile(path, bytes, mark + after, env);
  else if (written && after) writeAtomically(path, after);
  return { runtime, path, diff, written, backup };
}

/** Our line holds no credential, so a diff may show it. */
const isOwnLine = (literal: string): boolean => isOnlyOwnHook(parseJson(literal));

function whyIdle({ install }: Target, env: Environment): string | undefined {
  const hooks = hookStatuses(install, loadSetup(install, env, env.cwd)).filter(({ command }) => runsOwnHook(command));
  const idle = hooks.filter(({ runs }) => !runs);
  if (idle.length === 0) return undefined;
  if (idle.every(({ approval = "given", enabled, dropped }) => approval !== "given" && enabled && !dropped))
    return `The hook does not run until you approve it. ${install.hookRules?.howToApprove}`;
  return "The agent's settings keep the hook from running. `agent-doctor check` says why.";
}

function leftToUser(text: string, advice: string): string | undefined {
  const events = new Set(handlersIn(text).flatMap(({ event, isUsers }) => (isUsers ? event : [])));
  if (events.size === 0) return undefined;
  return `Under ${[...events].join(" and ")}, a command of your own runs the hook, and was left as it is. ${advice}`;
}

/** Adds our hook to the user's settings, or brings it up to date. */
export async function installHook(
  name: string,
  env: Environment,
  { steer, dryRun }: HookInstallOptions,
): Promise<HookEdit> {
  const target = await targetOf(name, env);
  const edit = applyEdit(target, withHook(orNoSettings(target.text), hookLines(target, steer, env)), env, dryRun);
  const steps = [leftToUser(target.text, "Change its options there."), dryRun ? undefined : whyIdle(target, env)];
  return { ...edit, action: "install", next: steps.filter(Boolean).join(" ") || null };
}

/**
 * The text without our hook, or undefined if `install` made the file. An earlier text comes back only if nothing but
 * `install` has changed it since: that brings back an empty list, which taking the hook out would remove.
 */
function textWithoutHook({ text, path, install, events }: Target, env: Environment): string | undefined {
  const own = handlersIn(text).filter(({ isUsers }) => !isUsers);
  if (own.length === 0) return text;
  const inOrder = own.toSorted((a, b) => events.indexOf(a.event) - events.indexOf(b.event));
  const lines = new Map(inOrder.map(({ event, command }) => [event, String(command)]));
  const isBeforeInstall = (earlier: string): boolean =>
    isObject(parseJson(orNoSettings(earlier))) &&
    handlersIn(earlier).every(({ isUsers }) => isUsers) &&
    withHook(orNoSettings(earlier), lines) === text;
  const backups = backupsOf(path, env);
  const original = backups?.map((backup) => decodeSettings(readBytes(backup)).text).findLast(isBeforeInstall);
  if (backups && original === undefined && isBeforeInstall("") && !lstatSync(path).isSymbolicLink()) return undefined;
  return original ?? withoutHook(text, install.hookRules?.howToApprove !== undefined);
}

export async function uninstallHook(name: string, env: Environment, { dryRun }: HookInstallOptions): Promise<HookEdit> {
  const target = await targetOf(name, env);
  const edit = applyEdit(target, textWithoutHook(target, env), env, dryRun);
  return { ...edit, action: "uninstall", next: leftToUser(target.text, "Take the hook out of it yourself.") ?? null };
}
