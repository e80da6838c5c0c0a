import { existsSync, lstatSync, realpathSync, rmSync } from "node:fs";
import { AGENTS, agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { asObject, isObject, type JsonObject, parseJson, sameJson } from "../../core/json.js";
import { copiesOnPath } from "../../install/check-binary.js";
import { hookStatuses } from "../../install/hook-status.js";
import { isOwnHook, ownHookEvents } from "../../install/own-hook.js";
import { backupsOf, replaceSettings } from "../../install/replace-settings.js";
import { decodeSettings, loadSettings } from "../../install/settings.js";
import { loadSetup } from "../../install/setup.js";
import { readBytes } from "../../io/files.js";
import { packageFile } from "../../io/package-files.js";
import { writeAtomically } from "../../io/write.js";
import { shellLine } from "../../util/shell-quote.js";
import { settingsDiff } from "../fix/settings-diff.js";
import { ownHandlers, withHook, withoutHook } from "./edit.js";

const BYTE_ORDER_MARK = "\uFEFF";
const NO_SETTINGS = "{}\n";

export interface HookOptions {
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
  /** What the user must still do before the hook runs. */
  next: string | null;
}

interface Target {
  runtime: string;
  install: Install;
  events: string[];
  path: string;
  /** Undefined if the file does not exist. */
  bytes: Buffer | undefined;
  mark: string;
  text: string;
}

function requireEditable(file: SettingsFile, events: readonly string[]): void {
  const [loaded] = loadSettings([file]);
  const { fault, unreadable, encoding, data: { hooks = {} } = {} } = loaded ?? {};
  const misshapen = isObject(hooks)
    ? events.find((event) => event in hooks && !Array.isArray(hooks[event]))
    : undefined;
  const cause =
    unreadable ??
    (fault && `${fault.cause}${fault.line ? ` at line ${fault.line}` : ""}`) ??
    (encoding === "UTF-16" ? "it is saved as UTF-16" : undefined) ??
    (isObject(hooks) ? misshapen && `hooks.${misshapen} is not a list` : "hooks is not an object");
  if (cause) throw new DoctorError(`${file.path} was left alone: ${cause}. \`agent-doctor fix\` may mend it.`);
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
  const bytes = existsSync(file.path) ? readBytes(file.path) : undefined;
  const { text, encoding } = decodeSettings(bytes ?? Buffer.alloc(0));
  const mark = encoding ? BYTE_ORDER_MARK : "";
  if (bytes && !bytes.equals(Buffer.from(mark + text)))
    throw new DoctorError(`${file.path} was left alone: it is not valid UTF-8`);
  if (!bytes && lstatSync(file.path, { throwIfNoEntry: false }))
    throw new DoctorError(`${file.path} was left alone: it is a link to nothing`);
  return { runtime: agent.name, install, events, path: file.path, bytes, mark, text };
}

/** Whole paths, since an agent that an editor starts may have another PATH. A link on PATH outlasts an upgrade of Node. */
function hookCommand(runtime: string, steer: boolean | undefined, env: Environment): string {
  const node = copiesOnPath(["node"], env).find((path) => realpathSync(path) === realpathSync(process.execPath));
  const words = ["hook", "run", runtime, ...(steer ? ["--steer"] : [])];
  return shellLine([node ?? process.execPath, packageFile("dist", "agent-doctor.js"), ...words]);
}

/** An `after` of undefined removes the file. */
function applyEdit(target: Target, action: HookEdit["action"], after: string | undefined, dryRun = false): HookEdit {
  const { runtime, path, bytes, mark, text } = target;
  const diff = settingsDiff(path, text, after ?? "", isOwnHook);
  const written = diff !== "" && !dryRun;
  let backup: string | null = null;
  if (written && after === undefined) rmSync(path);
  else if (written && bytes) backup = replaceSettings(path, bytes, mark + after);
  else if (written && after) writeAtomically(path, after);
  return { runtime, action, path, diff, written, backup, next: null };
}

function stepLeft({ install }: Target, env: Environment): string | null {
  const hooks = hookStatuses(install, loadSetup(install, env, env.cwd)).filter(({ command }) => isOwnHook(command));
  const idle = hooks.filter(({ runs }) => !runs);
  if (idle.length === 0) return null;
  if (idle.every(({ approval = "given", enabled, dropped }) => approval !== "given" && enabled && !dropped))
    return `The hook does not run until you approve it. ${install.hookRules?.howToApprove}`;
  return "The agent's settings keep the hook from running. `agent-doctor check` says why.";
}

/** Adds our hook to the user's settings, or brings it up to date. */
export async function installHook(name: string, env: Environment, { steer, dryRun }: HookOptions): Promise<HookEdit> {
  const target = await targetOf(name, env);
  const after = withHook(
    target.text.trim() ? target.text : NO_SETTINGS,
    target.events,
    hookCommand(target.runtime, steer, env),
  );
  if (!target.events.every((event) => ownHandlers(after).some((handler) => handler.event === event)))
    throw new DoctorError(`${target.path} was left alone: it has a key twice, so the agent would not see the hook`);
  const edit = applyEdit(target, "install", after, dryRun);
  return { ...edit, next: dryRun ? null : stepLeft(target, env) };
}

/** Settings as they count, so without a table or list of hooks that is empty. */
function settingsIn(text: string): JsonObject | undefined {
  const data = parseJson(text.trim() || NO_SETTINGS);
  if (!isObject(data)) return undefined;
  const events = Object.entries(asObject(data.hooks)).filter(([, groups]) => !sameJson(groups, []));
  return { ...data, hooks: Object.fromEntries(events) };
}

/** Takes our hook out. If nothing else has changed since a backup, the file gets that backup's text again. */
export async function uninstallHook(name: string, env: Environment, { dryRun }: HookOptions): Promise<HookEdit> {
  const target = await targetOf(name, env);
  const { text, path, install } = target;
  if (ownHandlers(text).length === 0) return applyEdit(target, "uninstall", text);
  const edited = withoutHook(text, install.hookRules?.howToApprove !== undefined);
  const isLikeEdited = (other: string): boolean => sameJson(settingsIn(other), settingsIn(edited));
  const original = backupsOf(path)
    .map((backup) => decodeSettings(readBytes(backup)).text)
    .findLast(isLikeEdited);
  const wasCreated = original === undefined && isLikeEdited(NO_SETTINGS) && !lstatSync(path).isSymbolicLink();
  return applyEdit(target, "uninstall", wasCreated ? undefined : (original ?? edited), dryRun);
}
