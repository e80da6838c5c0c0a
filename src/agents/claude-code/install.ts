import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Credentials, Install, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { asObject, own } from "../../core/json.js";
import {
  COMMON_HOOK_EVENTS,
  fromSettings,
  fromVariables,
  registeredPlugins,
  settingsAt,
  valueAt,
  visibleNames,
} from "../kit/setup.js";
import { isRunning, processRecords } from "./process.js";
import { roots } from "./store.js";

const MANAGED_FOLDERS = { darwin: "/Library/Application Support/ClaudeCode", win32: "C:\\Program Files\\ClaudeCode" };
const PROVIDER_OF_VARIABLE = {
  ANTHROPIC_API_KEY: "anthropic",
  ANTHROPIC_AUTH_TOKEN: "anthropic",
  CLAUDE_CODE_OAUTH_TOKEN: "claude.ai",
  CLAUDE_CODE_USE_BEDROCK: "bedrock",
  CLAUDE_CODE_USE_VERTEX: "vertex",
  CLAUDE_CODE_USE_FOUNDRY: "foundry",
};

const root = (env: Environment): string => roots(env)[0] ?? "";
const statePath = (env: Environment): string =>
  join(env.stateDir ?? (env.vars.CLAUDE_CONFIG_DIR || env.home), ".claude.json");
const credentialsPath = (env: Environment): string => join(root(env), ".credentials.json");

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const json = { syntax: "json", mayBeEmpty: true } as const;
  const inProject = (folder: string): SettingsFile[] => [
    { ...json, scope: "project", path: join(folder, ".mcp.json"), serverKeys: ["mcpServers"] },
    { ...json, scope: "project", path: join(folder, ".claude", "settings.json"), hooks: true },
    { ...json, scope: "project", path: join(folder, ".claude", "settings.local.json"), hooks: true },
  ];
  const managed = own(MANAGED_FOLDERS, env.platform) ?? "/etc/claude-code";
  return [
    { ...json, scope: "user", path: statePath(env), serverKeys: ["mcpServers"], agentOwned: true },
    { ...json, scope: "user", path: credentialsPath(env), agentOwned: true },
    { ...json, scope: "user", path: join(root(env), "settings.json"), hooks: true },
    ...(workspace ? inProject(workspace) : []),
    { ...json, scope: "managed", path: join(managed, "managed-settings.json"), hooks: true },
  ];
}

/** The `env` table of a settings file is applied over the process's own variables. */
function variable({ env, settings }: Setup, name: string): Sourced | undefined {
  return fromSettings(settings, "env", name) ?? fromVariables(env, name);
}

function credentials(setup: Setup): Credentials {
  const { env, settings } = setup;
  const places: [string, Sourced | undefined][] = [
    ["claude.ai", fromSettings(settings, "claudeAiOauth", "accessToken")],
    ["anthropic", fromSettings(settings, "primaryApiKey")],
    ["apiKeyHelper", fromSettings(settings, "apiKeyHelper")],
  ];
  for (const [name, provider] of Object.entries(PROVIDER_OF_VARIABLE)) places.push([provider, variable(setup, name)]);
  return {
    found: places.flatMap(([value, place]) => (place ? { value, source: place.source } : [])),
    uninspected: env.platform === "darwin" ? "the macOS keychain" : undefined,
  };
}

function isTrusted({ env, settings, workspace }: Setup): boolean {
  const state = settingsAt(settings, statePath(env))?.data ?? {};
  for (let folder = workspace; ; folder = dirname(folder)) {
    const key = env.platform === "win32" ? folder.replaceAll("\\", "/") : folder;
    if (valueAt(state, ["projects", key, "hasTrustDialogAccepted"]) === true) return true;
    if (folder === dirname(folder)) return false;
  }
}

export const install: Install = {
  programs: ["claude"],
  configRoot: root,
  dataRoot: root,
  settingsFiles,
  workspaceSettings: (settings, workspace) =>
    settings
      .filter((file) => file.agentOwned && file.serverKeys)
      .map((file) => ({ ...file, data: asObject(valueAt(file.data, ["projects", workspace])) })),
  credentials,
  signIn: "Start claude and run /login.",
  isTrusted,
  whenUntrusted: "an interactive session asks before it runs any hook or server",
  selection: (setup) => ({
    model: variable(setup, "ANTHROPIC_MODEL") ?? fromSettings(setup.settings, "model"),
    baseUrl: variable(setup, "ANTHROPIC_BASE_URL"),
  }),
  stores: (env) => {
    const projects = join(root(env), "projects");
    const remembered = visibleNames(projects).map((project) => join(projects, project, "memory"));
    return { memory: [join(root(env), "CLAUDE.md"), ...remembered] };
  },
  skillFolders: ({ env, workspace }) => [
    { path: join(root(env), "skills"), scope: "user" },
    { path: join(workspace, ".claude", "skills"), scope: "project" },
  ],
  plugins: ({ env, settings }) =>
    registeredPlugins(join(root(env), "plugins", "installed_plugins.json"), (name) => {
      const choices = settings.map(({ data }) => valueAt(data, ["enabledPlugins", name]));
      return Boolean(choices.findLast((choice) => choice !== undefined));
    }),
  hookRules: { events: COMMON_HOOK_EVENTS },
  remoteServerKey: "type",
  serverLog: "the mcp-logs folders in its cache",
  variables: [...Object.keys(PROVIDER_OF_VARIABLE), "ANTHROPIC_MODEL", "ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR"],
  ownVariable: /^(?:CLAUDE|ANTHROPIC_)/,
  currentSession: { variable: "CLAUDE_CODE_SESSION_ID", holds: "id" },
  history: async () => (await import("./history.js")).history,
  lock: {
    processHints: (session, env) =>
      processRecords(session, env).map((record) => ({
        pid: record.pid,
        source: record.path,
        running: isRunning(record),
        foreign: record.foreign,
      })),
  },
  resumesInWorkspace: true,
};
