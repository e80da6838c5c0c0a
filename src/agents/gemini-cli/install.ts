import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { own } from "../../core/json.js";
import { fromSettings, fromVariables, providersInVariables, visibleNames } from "../kit/setup.js";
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
  const system = join(own(SYSTEM_FOLDERS, env.platform) ?? "/etc/gemini-cli", "settings.json");
  return [
    { syntax: "json", scope: "user", path: inRoot(env, "oauth_creds.json"), agentOwned: true, mayBeEmpty: true },
    { syntax: "json", allows: ["comments"], scope: "user", path: inRoot(env, "trustedFolders.json"), agentOwned: true },
    settings("user", inRoot(env, "settings.json")),
    ...(workspace ? [settings("project", join(workspace, ".gemini", "settings.json"))] : []),
    settings("managed", env.vars.GEMINI_CLI_SYSTEM_SETTINGS_PATH || system),
  ];
}

export const install: Install = {
  programs: ["gemini"],
  configRoot,
  dataRoot: configRoot,
  settingsFiles,
  credentials({ env, settings }) {
    const login = fromSettings(settings, "refresh_token");
    return {
      found: [
        ...(login ? [{ value: "google", source: login.source }] : []),
        ...providersInVariables(env, PROVIDER_OF_VARIABLE),
      ],
      uninspected: "a .env file or the system's keychain",
    };
  },
  signIn: "Start gemini and run /auth.",
  isTrusted: () => undefined,
  whenUntrusted: "its settings, hooks and MCP servers are not loaded",
  selection: ({ env, settings }) => ({
    model: fromVariables(env, "GEMINI_MODEL") ?? fromSettings(settings, "model", "name"),
    baseUrl: fromVariables(env, "GOOGLE_GEMINI_BASE_URL"),
  }),
  stores: (env) => ({ memory: [inRoot(env, "GEMINI.md")] }),
  skillFolders: ({ env, workspace }) => [
    { path: inRoot(env, "skills"), scope: "user" },
    { path: join(workspace, ".gemini", "skills"), scope: "project" },
    { path: join(workspace, ".agents", "skills"), scope: "project" },
  ],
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
  currentSession: { variable: "GEMINI_SESSION_ID", holds: "id" },
  lock: {},
  resumesInWorkspace: true,
};
