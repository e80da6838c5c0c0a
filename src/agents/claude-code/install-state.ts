import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Setup } from "../../core/install.js";
import { own, valueAt } from "../../core/json.js";
import { settingsAt } from "../kit/setup.js";
import { roots } from "./store.js";

const MANAGED_FOLDERS = { darwin: "/Library/Application Support/ClaudeCode", win32: "C:\\Program Files\\ClaudeCode" };

export const root = (env: Environment): string => roots(env)[0] ?? "";
export const managedFolder = (env: Environment): string => own(MANAGED_FOLDERS, env.platform) ?? "/etc/claude-code";
export const statePath = (env: Environment): string =>
  join(env.stateDir ?? (env.vars.CLAUDE_CONFIG_DIR || env.home), ".claude.json");

/** What `~/.claude.json` keeps under a key for one folder. */
export function projectState({ env, settings }: Setup, folder: string, key: string): unknown {
  const name = env.platform === "win32" ? folder.replaceAll("\\", "/") : folder;
  return valueAt(settingsAt(settings, statePath(env))?.data ?? {}, ["projects", name, key]);
}
