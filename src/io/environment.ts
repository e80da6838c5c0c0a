import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "../core/environment.js";

export const XDG_DEFAULTS = {
  XDG_CONFIG_HOME: ".config",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
  XDG_CACHE_HOME: ".cache",
} as const;

function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return homedir(); // The working folder has been deleted.
  }
}

export function currentEnvironment(): Environment {
  return {
    home: homedir(),
    cwd: workingFolder(),
    vars: { ...process.env },
    platform: process.platform,
    now: Date.now(),
  };
}

/** An XDG base folder. As the specification says, an empty or relative value counts as unset. */
export function xdgFolder(env: Environment, name: keyof typeof XDG_DEFAULTS): string {
  const value = env.vars[name];
  return value && isAbsolute(value) ? value : join(env.home, XDG_DEFAULTS[name]);
}

export const cacheFolder = (env: Environment): string => join(xdgFolder(env, "XDG_CACHE_HOME"), "agent-doctor");
export const stateFolder = (env: Environment): string => join(xdgFolder(env, "XDG_STATE_HOME"), "agent-doctor");

/** A variable as the system finds it: Windows ignores the case of its name. */
export function systemVariable({ vars, platform }: Environment, name: string): string | undefined {
  if (platform !== "win32") return vars[name];
  return Object.entries(vars).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

/** The folders on PATH, in order. A relative one is passed over: it would run a project's file. */
export function pathFolders(env: Environment): string[] {
  return (systemVariable(env, "PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}
