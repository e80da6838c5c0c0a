import { resolve } from "node:path";
import type { Environment } from "../core/environment.js";
import type { Member } from "../core/facts.js";
import { expandHome } from "../util/home.js";
import { rootOf } from "./relatives.js";

const WINDOWS_PATH = /^[A-Za-z]:[/\\]/;

/** The project that a session belongs to. For a subagent it is that of the session which started the work. */
export const workspaceOf = (member: Member): string | undefined => rootOf(member).facts.profile.workspace;

/** Where the session itself worked. A subagent may have a worktree of its own. */
export const workingFolderOf = (member: Member): string | undefined =>
  member.facts.profile.workspace ?? workspaceOf(member);

/** The folder that the user means. A Windows path is whole on any system, since logs may come from another machine. */
export function folderNamed(name: string, env: Environment): string {
  const path = expandHome(name, env.home);
  return WINDOWS_PATH.test(path) ? path : resolve(env.cwd, path);
}

/** For listing the sessions of a folder that was named: a project's own settings may say where its logs are kept. */
export const seenFrom = (folder: string | undefined, env: Environment): Environment => ({
  ...env,
  cwd: folder ?? env.cwd,
});

/** With one slash at its end. Windows takes either slash, and ignores case. */
function comparable(path: string): string {
  const plain = WINDOWS_PATH.test(path) ? path.replaceAll("\\", "/").toLowerCase() : path;
  return plain.endsWith("/") ? plain : `${plain}/`;
}

/** Whether a path is that folder, or lies in it. */
export const isInside = (path: string | undefined, folder: string): boolean =>
  path !== undefined && comparable(path).startsWith(comparable(folder));
