import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { own } from "../../core/json.js";
import { fromSettings, fromVariables, settingsAt, skillNeeding } from "../kit/setup.js";
import { credentials, PROVIDER_OF_VARIABLE, remarks } from "./install-auth.js";
import { hookRules } from "./install-hooks.js";
import { instructions } from "./install-instructions.js";
import { sessionKeeping } from "./install-sessions.js";
import { extensions, isServerOff, isSkillOff } from "./install-switches.js";
import { isTrusted, trustPath } from "./install-trust.js";
import { configRoot } from "./store.js";

const SYSTEM_FOLDERS = { darwin: "/Library/Application Support/GeminiCli", win32: "C:\\ProgramData\\gemini-cli" };

const inRoot = (env: Environment, name: string): string => join(configRoot(env), name);

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const settings = (scope: SettingsFile["scope"], path: string): SettingsFile => {
    return { syntax: "json", allows: ["comments"], hooks: true, serverKeys: ["mcpServers"], scope, path };
  };
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: moved, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults } = env.vars;
  const system = moved || join(own(SYSTEM_FOLDERS, env.platform) ?? "/etc/gemini-cli", "settings.json");
  return [
    { syntax: "json", scope: "user", path: inRoot(env, "oauth_creds.json"), agentOwned: true, mayBeEmpty: true },
    { syntax: "json", allows: ["comments"], scope: "user", path: trustPath(env), agentOwned: true },
    settings("managed", defaults || join(dirname(system), "system-defaults.json")),
    settings("user", inRoot(env, "settings.json")),
    ...(workspace ? [settings("project", join(workspace, ".gemini", "settings.json"))] : []),
    settings("managed", system),
  ];
}

export const install: Install = {
  programs: ["gemini"],
  configRoot,
  dataRoot: configRoot,
  settingsFiles,
  // A project's file that does not parse stops it even where it is not trusted.
  reads: ({ scope, path }, setup) => scope !== "project" || !settingsAt(setup.settings, path) || isTrusted(setup),
  credentials,
  remarks,
  instructions,
  sessionKeeping,
  signIn: "Start gemini and run /auth.",
  isTrusted,
  whenUntrusted: "its settings, hooks, skills and MCP servers are not loaded",
  selection: ({ env, settings }) => ({
    model: fromVariables(env, "GEMINI_MODEL") ?? fromSettings(settings, "model", "name"),
    baseUrl: fromVariables(env, "GOOGLE_GEMINI_BASE_URL"),
  }),
  stores: (env) => ({ memory: [inRoot(env, "GEMINI.md")] }),
  skillFolders: ({ env, workspace }) => [
    { path: inRoot(env, "skills"), scope: "user" },
    { path: join(dirname(configRoot(env)), ".agents", "skills"), scope: "user" },
    { path: join(workspace, ".gemini", "skills"), scope: "project" },
    { path: join(workspace, ".agents", "skills"), scope: "project" },
  ],
  skillFault: skillNeeding("name", "description"),
  isSwitchedOff: ({ kind, name }, setup) => (kind === "server" ? isServerOff : isSkillOff)(name, setup),
  plugins: extensions,
  hookRules,
  variables: [
    ...Object.keys(PROVIDER_OF_VARIABLE),
    ..."GEMINI_CLI GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_MODEL GOOGLE_GEMINI_BASE_URL".split(" "),
  ],
  ownVariable: /^GEMINI_/,
};
