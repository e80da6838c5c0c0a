import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { asObject, own } from "../../core/json.js";
import { xdgFolder } from "../../io/environment.js";
import { foldersDownTo } from "../kit/repository.js";
import {
  agentsOrClaudeFile,
  fromSettings,
  PROVIDER_OF_KEY,
  providersInFile,
  providersInVariables,
  settingsAt,
  skillNeeding,
  valueAt,
  visibleNames,
} from "../kit/setup.js";
import { serverFault, TRIED_VERSION, validate } from "./install-rules.js";
import { dataRoot } from "./store.js";

const SYSTEM_FOLDERS = { darwin: "/Library/Application Support/opencode", win32: "C:\\ProgramData\\opencode" };

const configRoot = (env: Environment): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), "opencode");
const authPath = (env: Environment): string => join(dataRoot(env), "auth.json");

const projectFolders = (workspace?: string): string[] => (workspace ? foldersDownTo(workspace) : []);

function settingsAtPath(scope: SettingsFile["scope"], path: string): SettingsFile {
  return {
    syntax: "json",
    allows: ["comments", "trailing commas"],
    mayBeEmpty: true,
    serverKeys: ["mcp"],
    scope,
    path,
  };
}

function inFolder(scope: SettingsFile["scope"], folder: string | undefined): SettingsFile[] {
  return folder ? ["opencode.json", "opencode.jsonc"].map((name) => settingsAtPath(scope, join(folder, name))) : [];
}

/** It also takes the skills of other agents. */
const skillFolders: Install["skillFolders"] = ({ env, workspace }) => {
  const under = (scope: "user" | "project", own: string, shared: string) =>
    [join(own, "skills"), join(own, "skill"), join(shared, ".claude", "skills"), join(shared, ".agents", "skills")].map(
      (path) => ({ path, scope }),
    );
  return [
    ...under("user", configRoot(env), env.home),
    ...projectFolders(workspace).flatMap((folder) => under("project", join(folder, ".opencode"), folder)),
  ];
};

export const install: Install = {
  programs: ["opencode"],
  configRoot,
  dataRoot,
  settingsFiles: (env, workspace) => [
    { syntax: "json", scope: "user", path: authPath(env), agentOwned: true, mayBeEmpty: true },
    settingsAtPath("user", join(configRoot(env), "config.json")),
    ...inFolder("user", configRoot(env)),
    ...(env.vars.OPENCODE_CONFIG ? [settingsAtPath("user", env.vars.OPENCODE_CONFIG)] : []),
    ...projectFolders(workspace).flatMap((folder) => inFolder("project", folder)),
    ...projectFolders(workspace).flatMap((folder) => inFolder("project", join(folder, ".opencode"))),
    ...inFolder("user", env.vars.OPENCODE_CONFIG_DIR),
    ...inFolder("managed", own(SYSTEM_FOLDERS, env.platform) ?? "/etc/opencode"),
  ],
  instructionFiles: agentsOrClaudeFile,
  triedVersion: TRIED_VERSION,
  validate,
  serverFault,
  credentials: ({ env, settings }) => ({
    found: [
      ...providersInFile(settingsAt(settings, authPath(env))),
      ...settings.flatMap(({ data, path }) =>
        Object.keys(asObject(data.provider)).flatMap((value) =>
          valueAt(data, ["provider", value, "options", "apiKey"]) ? { value, source: path } : [],
        ),
      ),
      ...providersInVariables(env, PROVIDER_OF_KEY),
    ],
    uninspected: "its database or the variables of its less common providers",
  }),
  signIn: "Run `opencode auth login`.",
  isTrusted: () => true,
  whenUntrusted: "it has no such notion",
  selection: ({ settings }) => ({ model: fromSettings(settings, "model") }),
  stores: (env) => ({ memory: [join(configRoot(env), "AGENTS.md")] }),
  skillFolders,
  skillFault: skillNeeding("name"),
  plugins: ({ env }) =>
    ["plugin", "plugins"]
      .flatMap((folder) => visibleNames(join(configRoot(env), folder)))
      .map((name) => ({ name, enabled: true })),
  serverLog: "the log folder in its data folder",
  variables: "OPENCODE OPENCODE_PID OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_DB".split(" "),
  ownVariable: /^OPENCODE(?:$|_)/,
};
