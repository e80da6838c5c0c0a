import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { asObject, own } from "../../core/json.js";
import { xdgFolder } from "../../io/environment.js";
import {
  fromSettings,
  PROVIDER_OF_KEY,
  providersInFile,
  providersInVariables,
  settingsAt,
  valueAt,
  visibleNames,
} from "../kit/setup.js";
import { dataRoot } from "./store.js";

const SYSTEM_FOLDERS = { darwin: "/Library/Application Support/opencode", win32: "C:\\ProgramData\\opencode" };

const configRoot = (env: Environment): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), "opencode");
const authPath = (env: Environment): string => join(dataRoot(env), "auth.json");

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

export const install: Install = {
  programs: ["opencode"],
  configRoot,
  dataRoot,
  settingsFiles: (env, workspace) => [
    { syntax: "json", scope: "user", path: authPath(env), agentOwned: true, mayBeEmpty: true },
    settingsAtPath("user", join(configRoot(env), "config.json")),
    ...inFolder("user", configRoot(env)),
    ...(env.vars.OPENCODE_CONFIG ? [settingsAtPath("user", env.vars.OPENCODE_CONFIG)] : []),
    ...inFolder("project", workspace),
    ...inFolder("project", workspace && join(workspace, ".opencode")),
    ...inFolder("user", env.vars.OPENCODE_CONFIG_DIR),
    ...inFolder("managed", own(SYSTEM_FOLDERS, env.platform) ?? "/etc/opencode"),
  ],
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
  skillFolders: ({ env, workspace }) => [
    { path: join(configRoot(env), "skills"), scope: "user" },
    { path: join(workspace, ".opencode", "skills"), scope: "project" },
    { path: join(workspace, ".agents", "skills"), scope: "project" },
  ],
  plugins: ({ env }) =>
    ["plugin", "plugins"]
      .flatMap((folder) => visibleNames(join(configRoot(env), folder)))
      .map((name) => ({ name, enabled: true })),
  serverLog: "the log folder in its data folder",
  variables: "OPENCODE OPENCODE_PID OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_DB".split(" "),
  ownVariable: /^OPENCODE(?:$|_)/,
  lock: {},
};
