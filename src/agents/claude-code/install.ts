import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Credentials, Install, Remark, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { asArray, asObject, valueAt } from "../../core/json.js";
import { foldersUpFrom } from "../../io/files.js";
import { isOlder } from "../../util/versions.js";
import { checkoutRoot, foldersDownTo, mainCheckoutRoot } from "../kit/repository.js";
import {
  fromSettings,
  fromVariables,
  isSwitchedOn,
  registeredPlugins,
  visibleNames,
  winningValue,
} from "../kit/setup.js";
import { hookRules } from "./install-hooks.js";
import { instructions } from "./install-instructions.js";
import { serverFault, validate } from "./install-rules.js";
import { sessionKeeping } from "./install-sessions.js";
import { managedFolder, projectState, root, statePath } from "./install-state.js";

const PROVIDER_OF_SWITCH = {
  CLAUDE_CODE_USE_BEDROCK: "bedrock",
  CLAUDE_CODE_USE_VERTEX: "vertex",
  CLAUDE_CODE_USE_FOUNDRY: "foundry",
  CLAUDE_CODE_USE_MANTLE: "mantle",
  CLAUDE_CODE_USE_ANTHROPIC_AWS: "anthropic-aws",
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: "anthropic-google-cloud",
  CLAUDE_CODE_USE_GATEWAY: "gateway",
};
const KEY_VARIABLES = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"];
const ADD_SERVERS = "Unless you pass it with --mcp-config, add its servers with `claude mcp add`.";
const ADVICE_FOR_STRAY_FILE = {
  "mcp.json": ADD_SERVERS,
  ".mcp.json": ADD_SERVERS,
  "hooks.json": 'Move its hooks under "hooks" in settings.json.',
};
const HARMLESS_KEYS = [
  "permissions.ask",
  "permissions.deny",
  "autoCompactWindow",
  "env.ENABLE_TOOL_SEARCH",
  "env.DISABLE_PROMPT_CACHING*",
  "env.SLASH_COMMAND_TOOL_CHAR_BUDGET",
  "env.BASH_DEFAULT_TIMEOUT_MS",
  "env.MCP_TOOL_TIMEOUT",
  "env.CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
];
const OWN_TRUST_SINCE = "2.1.232";
const LOGIN = "claude.ai";
const LARGE_STATE_BYTES = 10e6;

const credentialsPath = (env: Environment): string => join(root(env), ".credentials.json");

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const json = { syntax: "json", mayBeEmpty: true } as const;
  const servers = { ...json, serverKeys: ["mcpServers"] };
  const settings = { ...json, hooks: true };
  const inProject = (folder: string): SettingsFile[] =>
    [
      ...foldersUpFrom(folder)
        .reverse()
        .map((above) => ({ ...servers, path: join(above, ".mcp.json") })),
      { ...settings, path: join(folder, ".claude", "settings.json") },
      ...[folder, mainCheckoutRoot(folder)].map((one) => ({
        ...settings,
        path: join(one, ".claude", "settings.local.json"),
      })),
    ].map((file) => ({ ...file, scope: "project" }));
  const managed = managedFolder(env);
  const dropIns = visibleNames(join(managed, "managed-settings.d")).filter((name) => name.endsWith(".json"));
  const policies = ["managed-settings.json", ...dropIns.sort().map((name) => join("managed-settings.d", name))];
  return [
    { ...servers, scope: "user", path: statePath(env), agentOwned: true },
    { ...json, scope: "user", path: credentialsPath(env), agentOwned: true },
    { ...settings, scope: "user", path: join(root(env), "settings.json") },
    ...(workspace ? inProject(workspace) : []),
    { ...servers, scope: "managed", path: join(managed, "managed-mcp.json") },
    ...policies.map((name): SettingsFile => ({ ...settings, scope: "managed", path: join(managed, name) })),
  ];
}

/** The `env` table of a settings file is applied over the process's own variables. */
function variable({ env, settings }: Setup, name: string): Sourced | undefined {
  const file = settings.findLast(({ data }) => valueAt(data, ["env", name]) !== undefined);
  if (!file) return fromVariables(env, name);
  const value = String(valueAt(file.data, ["env", name]));
  return value ? { value, source: `${name} in ${file.path}` } : undefined;
}

/** The cloud providers that are switched on. A switch set to 0 is off. */
export function switchedProviders(setup: Setup): Sourced[] {
  return Object.entries(PROVIDER_OF_SWITCH).flatMap(([name, value]) => {
    const set = variable(setup, name);
    return set && isSwitchedOn(set.value) ? { value, source: set.source } : [];
  });
}

/** `found` is in the order in which they are tried. */
function credentials(setup: Setup): Credentials {
  const { env, settings } = setup;
  const of = (value: string, place: Sourced | undefined): Sourced[] => (place ? [{ value, source: place.source }] : []);
  const keys = [
    ...KEY_VARIABLES.flatMap((name) => of("anthropic", variable(setup, name))),
    ...of("apiKeyHelper", fromSettings(settings, "apiKeyHelper")),
  ];
  const logins = [
    ...of(LOGIN, variable(setup, "CLAUDE_CODE_OAUTH_TOKEN")),
    ...of(LOGIN, variable(setup, "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR")),
    ...of(LOGIN, fromSettings(settings, "claudeAiOauth", "accessToken")),
  ];
  const switched = switchedProviders(setup);
  const inKeychain = env.platform === "darwin" && fromSettings(settings, "oauthAccount", "accountUuid");
  // Whoever names a provider or a gateway means to go past the login.
  const isMeant = switched.length > 0 || variable(setup, "ANTHROPIC_BASE_URL");
  return {
    found: [...switched, ...keys, ...logins, ...of("anthropic", fromSettings(settings, "primaryApiKey"))],
    uninspected: env.platform === "darwin" ? "the macOS keychain" : undefined,
    overridesLogin: (logins.length > 0 || inKeychain) && !isMeant ? keys[0]?.source : undefined,
  };
}

/** Files that people write, by analogy with other tools, and that Claude Code never opens. */
function strayFiles({ env, workspace }: Setup): Remark[] {
  const folders = [...new Set([root(env), join(workspace, ".claude")])];
  return Object.entries(ADVICE_FOR_STRAY_FILE).flatMap(([name, next]) =>
    folders
      .map((folder) => join(folder, name))
      .filter((path) => existsSync(path))
      .map((path): Remark => ({ layer: "settings", status: "warn", detail: `${path} is never read`, next })),
  );
}

function remarks(setup: Setup): Remark[] {
  const found = strayFiles(setup);
  const [provider, rival] = switchedProviders(setup);
  if (provider && rival) {
    const detail = `${provider.source} and ${rival.source} each switch the provider, and only one is used`;
    found.push({ layer: "auth", status: "warn", detail, next: "Unset the one that you do not mean." });
  }
  const [chosen, configured] = [variable(setup, "ANTHROPIC_MODEL"), fromSettings(setup.settings, "model")];
  if (chosen && configured && chosen.value !== configured.value)
    found.push({
      layer: "model",
      status: "info",
      detail: `${chosen.source} wins over the model in ${configured.source}`,
    });
  return found;
}

/** Trust reaches down from a folder, but not into a repository. */
function isTrusted(setup: Setup): boolean {
  const { workspace, version } = setup;
  const above = isOlder(version, OWN_TRUST_SINCE) ? foldersUpFrom(workspace) : foldersDownTo(workspace);
  const folders = [...above, mainCheckoutRoot(workspace)];
  return folders.some((folder) => projectState(setup, folder, "hasTrustDialogAccepted") === true);
}

function disabledServers(setup: Setup, path: string): unknown[] {
  const inState = (key: string): unknown => projectState(setup, mainCheckoutRoot(setup.workspace), key);
  const ofProject = [
    inState("disabledMcpjsonServers"),
    ...setup.settings.map(({ data }) => data.disabledMcpjsonServers),
  ];
  return [inState("disabledMcpServers"), ...(path.endsWith(".mcp.json") ? ofProject : [])].flatMap(asArray);
}

export const install: Install = {
  programs: ["claude"],
  configRoot: root,
  dataRoot: root,
  settingsFiles,
  instructions,
  sessionKeeping,
  harmlessKeys: HARMLESS_KEYS,
  workspaceSettings: (settings, workspace) =>
    settings
      .filter((file) => file.agentOwned && file.serverKeys)
      .flatMap((file) =>
        // Earlier versions kept them under the folder itself.
        [...new Set([workspace, mainCheckoutRoot(workspace)])].map((folder) => ({
          ...file,
          data: asObject(valueAt(file.data, ["projects", folder])),
        })),
      ),
  triedVersions: ["2.1.358"],
  validate,
  remarks,
  helpers: ({ settings }) =>
    [["apiKeyHelper"], ["statusLine", "command"], ["fileSuggestion", "command"], ["otelHeadersHelper"]].flatMap(
      (keys) => {
        const [found, key] = [fromSettings(settings, ...keys), keys.join(".")];
        return found ? { ...found, key, layer: key === "apiKeyHelper" ? "auth" : "settings" } : [];
      },
    ),
  growingFiles: (env) => [
    {
      path: statePath(env),
      limit: LARGE_STATE_BYTES,
      holds: "it is read at every start, and usually grows by the prompt history and pasted text",
      remedy:
        'Close Claude Code, back the file up, and remove the "history" lists under "projects". Moving it aside also loses its MCP servers and trust.',
    },
  ],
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
    ...[workspace, checkoutRoot(workspace)].map((folder) => ({
      path: join(folder, ".claude", "skills"),
      scope: "project" as const,
    })),
  ],
  isSwitchedOff: ({ kind, name, path }, setup) =>
    kind === "skill"
      ? winningValue(setup.settings, "skillOverrides", name) === "off"
      : disabledServers(setup, path).includes(name),
  plugins: ({ env, settings }) =>
    registeredPlugins(join(root(env), "plugins", "installed_plugins.json"), (name) =>
      Boolean(winningValue(settings, "enabledPlugins", name)),
    ),
  hookRules,
  serverFault,
  remoteServerKey: "type",
  serverLog: "the mcp-logs folders in its cache",
  variables: [
    ...Object.keys(PROVIDER_OF_SWITCH),
    ...KEY_VARIABLES,
    "ANTHROPIC_MODEL",
    "ANTHROPIC_BASE_URL",
    "CLAUDE_CONFIG_DIR",
  ],
  ownVariable: /^(?:CLAUDE|ANTHROPIC_)/,
};
