import { dirname, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Setup } from "../../core/install.js";
import { foldersUpFrom } from "../../io/files.js";
import { settingsAt, winningValue } from "../kit/setup.js";
import { configRoot } from "./store.js";

export const trustPath = (env: Environment): string =>
  env.vars.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configRoot(env), "trustedFolders.json");

/** Of the rules that cover the workspace, the one with the longest path counts. An editor's own trust is not seen. */
export function isTrusted({ env, settings, workspace }: Setup): boolean {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: forced } = env.vars;
  if (restricted === "true" || forced === "false") return false;
  const outsideProject = settings.filter(({ scope }) => scope !== "project");
  if (forced === "true" || winningValue(outsideProject, "security", "folderTrust", "enabled") === false) return true;
  const above = foldersUpFrom(workspace);
  const [[, level] = []] = Object.entries(settingsAt(settings, trustPath(env))?.data ?? {})
    .filter(([path, rule]) => above.includes(resolve(rule === "TRUST_PARENT" ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}
