import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENTS, withInstall } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { FileError } from "../core/errors.js";
import { XDG_DEFAULTS, xdgFolder } from "../io/environment.js";

const FOLDER_OF_VARIABLE = {
  HOME: "",
  USERPROFILE: "",
  ...XDG_DEFAULTS,
  APPDATA: "AppData/Roaming",
  LOCALAPPDATA: "AppData/Local",
};

/** An empty home folder, and the variables under which no agent finds the real one. */
export interface Profile {
  home: string;
  vars: Record<string, string | undefined>;
  /** The names of the agents' variables that were taken out. */
  withheld: string[];
}

/** A version manager's shim finds the program through the home folder, so it is told where the real one is. */
function versionManagers(env: Environment): Record<string, string> {
  const folders = {
    VOLTA_HOME: join(env.home, ".volta"),
    ASDF_DATA_DIR: join(env.home, ".asdf"),
    MISE_DATA_DIR: join(xdgFolder(env, "XDG_DATA_HOME"), "mise"),
    MISE_CONFIG_DIR: join(xdgFolder(env, "XDG_CONFIG_HOME"), "mise"),
  };
  return Object.fromEntries(Object.entries(folders).filter(([, folder]) => existsSync(folder)));
}

function createHome(): string {
  try {
    const home = mkdtempSync(join(tmpdir(), "agent-doctor-profile-"));
    for (const folder of [".config", ".local/share", ".local/state"])
      mkdirSync(join(home, folder), { recursive: true });
    return home;
  } catch (error) {
    throw new FileError("write", tmpdir(), error);
  }
}

/** Runs `use` with an empty profile, and then removes it. Every agent's variables are withheld, since one may import another's state. */
export async function withEmptyProfile<Result>(
  env: Environment,
  keep: readonly string[],
  use: (profile: Profile) => Promise<Result>,
): Promise<Result> {
  const installs = await Promise.all(withInstall(AGENTS).map((runtime) => runtime.install()));
  const isAgents = (name: string): boolean =>
    !name.startsWith("XDG_") && installs.some((one) => one.ownVariable.test(name) || one.variables.includes(name));
  const withheld = Object.keys(env.vars).filter((name) => isAgents(name) && !keep.includes(name));
  const home = createHome();
  const vars = Object.fromEntries([
    ...Object.entries(versionManagers(env)),
    ...Object.entries(env.vars).filter(([name]) => !withheld.includes(name)),
    ...Object.entries(FOLDER_OF_VARIABLE).map(([name, folder]) => [name, join(home, folder)]),
  ]);
  try {
    return await use({ home, vars, withheld: withheld.sort() });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
