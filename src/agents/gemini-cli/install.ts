import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { own } from "../../core/json.js";
import { foldersUpFrom } from "../kit/repository.js";
import {
  fromSettings,
  fromVariables,
  namesInEnvFile,
  providersInVariables,
  settingsAt,
  skillNeeding,
  visibleNames,
} from "../kit/setup.js";
import { isTrusted, trustPath } from "./install-trust.js";
import { configRoot } from "./store.js";

const SYSTEM_FOLDERS = { darwin: "/Library/Application Support/GeminiCli", win32: "C:\\ProgramData\\gemini-cli" };
const PROVIDER_OF_VARIABLE = {
  GEMINI_API_KEY: "gemini",
  GOOGLE_API_KEY: "vertex",
  GOOGLE_APPLICATION_CREDENTIALS: "vertex",
};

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

/** It loads only the first `.env` that it finds, from the workspace up and then in the home folder. */
function providersInEnvFile(setup: Setup): Sourced[] {
  const names = isTrusted(setup) ? [join(".gemini", ".env"), ".env"] : [".env"];
  const source = [...foldersUpFrom(setup.workspace), dirname(configRoot(setup.env))]
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!source) return [];
  return namesInEnvFile(source).flatMap((name) => {
    const value = own(PROVIDER_OF_VARIABLE, name);
    return value ? { value, source } : [];
  });
}

export const install: Install = {
  programs: ["gemini"],
  configRoot,
  dataRoot: configRoot,
  settingsFiles,
  // A project's file that does not parse stops it even where it is not trusted.
  reads: ({ scope, path }, setup) => scope !== "project" || !settingsAt(setup.settings, path) || isTrusted(setup),
  credentials(setup) {
    const { env, settings } = setup;
    const login = fromSettings(settings, "refresh_token");
    return {
      found: [
        ...(login ? [{ value: "google", source: login.source }] : []),
        ...providersInVariables(env, PROVIDER_OF_VARIABLE),
        ...providersInEnvFile(setup),
      ],
      uninspected: "the system's keychain",
    };
  },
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
  plugins: ({ env }) =>
    visibleNames(inRoot(env, "extensions")).flatMap((name) => (name.endsWith(".json") ? [] : { name, enabled: true })),
  hookRules: {
    events: `BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection Notification
      PreCompress SessionStart SessionEnd`.split(/\s+/),
    otherKeys: ["enabled", "disabled", "notifications"],
  },
  variables: [
    ...Object.keys(PROVIDER_OF_VARIABLE),
    ..."GEMINI_CLI GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_MODEL GOOGLE_GEMINI_BASE_URL".split(" "),
  ],
  ownVariable: /^GEMINI_/,
};
