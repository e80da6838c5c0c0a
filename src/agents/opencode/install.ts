import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Credentials, Install, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { asObject, own, valueAt } from "../../core/json.js";
import { xdgFolder } from "../../io/environment.js";
import { foldersUpFrom } from "../../io/files.js";
import { foldersDownTo } from "../kit/repository.js";
import {
  fromSettings,
  isSwitchedOn,
  PROVIDER_OF_KEY,
  providersInFile,
  providersInVariables,
  settingsAt,
  skillNeeding,
  visibleNames,
} from "../kit/setup.js";
import { databaseOf, isVersion2 } from "./install-database.js";
import { instructions } from "./install-instructions.js";
import { effectiveData, serverFault, TRIED_VERSIONS, validate } from "./install-rules.js";
import { sessionKeeping } from "./install-sessions.js";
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

/** Version 1 looks no higher than the checkout, but also in ~/.opencode. */
function settingsFiles(env: Environment, workspace?: string, version?: string): SettingsFile[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: folder, OPENCODE_CONFIG_CONTENT: text } = env.vars;
  const isNew = isVersion2({ env, version });
  const readsProject = workspace && !isSwitchedOn(env.vars.OPENCODE_DISABLE_PROJECT_CONFIG);
  const projects = !readsProject ? [] : isNew ? foldersUpFrom(workspace).reverse() : foldersDownTo(workspace);
  return [
    { syntax: "json", scope: "user", path: authPath(env), agentOwned: true, mayBeEmpty: true },
    ...(isNew ? [] : [settingsAtPath("user", join(configRoot(env), "config.json"))]),
    ...inFolder("user", configRoot(env)),
    ...(file ? [settingsAtPath("user", file)] : []),
    ...projects.flatMap((project) => inFolder("project", project)),
    ...projects.flatMap((project) => inFolder("project", join(project, ".opencode"))),
    ...(isNew ? [] : inFolder("user", join(env.home, ".opencode"))),
    ...inFolder("user", folder),
    ...(text ? [{ ...settingsAtPath("user", "OPENCODE_CONFIG_CONTENT"), text }] : []),
    ...inFolder("managed", own(SYSTEM_FOLDERS, env.platform) ?? "/etc/opencode"),
  ];
}

function credentials(setup: Setup): Credentials {
  const { env, settings } = setup;
  const inSettings = (providers: string, options: string): Sourced[] =>
    settings.flatMap(({ data, path }) =>
      Object.keys(asObject(data[providers])).flatMap((value) =>
        valueAt(data, [providers, value, options, "apiKey"]) ? { value, source: path } : [],
      ),
    );
  // At its first start version 2 copies auth.json into its database, and keeps credentials only there from then on.
  const isMoved = isVersion2({ env }) && isVersion2(setup);
  return {
    found: [
      ...(isMoved ? [] : providersInFile(settingsAt(settings, authPath(env)))),
      ...inSettings("provider", "options"),
      ...(isVersion2(setup) ? inSettings("providers", "settings") : []),
      ...providersInVariables(env, PROVIDER_OF_KEY),
    ],
    uninspected: `${isMoved ? `${databaseOf(env)}, where \`opencode auth list\` finds them,` : "its database"} or the variables of its less common providers`,
  };
}

/** It also takes the skills of other agents. */
const skillFolders: Install["skillFolders"] = ({ env, workspace }) => {
  const under = (scope: "user" | "project", own: string, shared: string) =>
    [join(own, "skills"), join(own, "skill"), join(shared, ".claude", "skills"), join(shared, ".agents", "skills")].map(
      (path) => ({ path, scope }),
    );
  return [
    ...under("user", configRoot(env), env.home),
    ...foldersDownTo(workspace).flatMap((folder) => under("project", join(folder, ".opencode"), folder)),
  ];
};

export const install: Install = {
  programs: ["opencode"],
  configRoot,
  dataRoot,
  settingsFiles,
  instructions: (setup) => instructions(setup, configRoot(setup.env)),
  sessionKeeping,
  triedVersions: TRIED_VERSIONS,
  validate,
  effectiveData,
  serverFault,
  credentials,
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
