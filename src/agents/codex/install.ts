import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Credentials, Install, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { asObject } from "../../core/json.js";
import { systemVariable } from "../../io/environment.js";
import { COMMON_HOOK_EVENTS, fromSettings, fromVariables, providersInVariables, valueAt } from "../kit/setup.js";
import { leasePath, roots } from "./store.js";

const LAST_MINOR_WITHOUT_LEASE = 98;
const BUILT_IN_PROVIDER = /^(?:openai|oss|ollama|lmstudio|amazon-bedrock)(?:-\w+)?$/;

const root = (env: Environment): string => roots(env)[0] ?? "";

function systemFolder(env: Environment): string {
  if (env.platform !== "win32") return "/etc/codex";
  return join(systemVariable(env, "ProgramData") ?? "C:\\ProgramData", "OpenAI", "Codex");
}

function layer(folder: string, scope: SettingsFile["scope"]): SettingsFile[] {
  return [
    { path: join(folder, "config.toml"), syntax: "toml", scope, hooks: true, serverKeys: ["mcp_servers"] },
    { path: join(folder, "hooks.json"), syntax: "json", scope, hooks: true },
  ];
}

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  return [
    ...layer(systemFolder(env), "managed"),
    { path: join(root(env), "auth.json"), syntax: "json", scope: "user", agentOwned: true },
    ...layer(root(env), "user"),
    ...(workspace ? layer(join(workspace, ".codex"), "project") : []),
  ];
}

/** A key of the selected profile outranks the same key at the top. */
function chosen({ settings }: Setup, key: string): Sourced | undefined {
  const profile = fromSettings(settings, "profile")?.value;
  return (profile ? fromSettings(settings, "profiles", profile, key) : undefined) ?? fromSettings(settings, key);
}

const providerOf = (setup: Setup): string => chosen(setup, "model_provider")?.value ?? "openai";

function undefinedProvider(setup: Setup): Sourced | undefined {
  const name = providerOf(setup);
  const isDefined = setup.settings.some(({ data }) => valueAt(data, ["model_providers", name]));
  return isDefined || BUILT_IN_PROVIDER.test(name) ? undefined : chosen(setup, "model_provider");
}

function credentials(setup: Setup): Credentials {
  const { env, settings } = setup;
  const provider = providerOf(setup);
  const keyVariable = fromSettings(settings, "model_providers", provider, "env_key")?.value;
  if (keyVariable !== undefined) {
    const found = providersInVariables(env, { [keyVariable]: provider });
    // People paste the key itself here, so only what looks like a variable's name is repeated.
    const name = /^[A-Z][A-Z_]*(?:\d{1,3}[A-Z_]*)?$/.test(keyVariable)
      ? keyVariable
      : "the variable that env_key names";
    return { found, missingVariable: found.length === 0 ? name : undefined };
  }
  const stored = {
    openai: fromSettings(settings, "OPENAI_API_KEY"),
    chatgpt: fromSettings(settings, "tokens", "access_token"),
  };
  const found = Object.entries(stored).flatMap(([value, place]) => (place ? { value, source: place.source } : []));
  const store = fromSettings(settings, "cli_auth_credentials_store")?.value ?? "file";
  const elsewhere = store === "file" ? undefined : "the system keyring";
  return {
    found: [...found, ...providersInVariables(env, { CODEX_API_KEY: "openai", OPENAI_API_KEY: "openai" })],
    uninspected: provider === "openai" ? elsewhere : `the provider ${provider}, which may need none`,
  };
}

/** Trust is given to a folder or to the repository that holds it. */
function isTrusted({ settings, workspace }: Setup): boolean {
  let repository = workspace;
  while (!existsSync(join(repository, ".git")) && repository !== dirname(repository)) repository = dirname(repository);
  const own = settings.filter((file) => file.scope !== "project");
  const levelOf = (folder: string): Sourced | undefined => fromSettings(own, "projects", folder, "trust_level");
  return (levelOf(workspace) ?? levelOf(repository))?.value === "trusted";
}

export const install: Install = {
  programs: ["codex"],
  configRoot: root,
  dataRoot: root,
  settingsFiles,
  credentials,
  signIn: "Run codex login.",
  isTrusted,
  whenUntrusted: "the settings, hooks and rules in its .codex folder are skipped",
  selection: (setup) => ({
    model: chosen(setup, "model"),
    undefinedProvider: undefinedProvider(setup),
    baseUrl:
      fromSettings(setup.settings, "model_providers", providerOf(setup), "base_url") ??
      chosen(setup, "openai_base_url") ??
      fromVariables(setup.env, "OPENAI_BASE_URL"),
  }),
  stores: (env) => ({
    catalog: [join(root(env), "models_cache.json")],
    memory: [join(root(env), "AGENTS.md"), join(root(env), "memories")],
  }),
  skillFolders: ({ env, workspace }) => [
    { path: join(root(env), "skills"), scope: "user" },
    { path: join(env.home, ".agents", "skills"), scope: "user" },
    { path: join(workspace, ".agents", "skills"), scope: "project" },
    { path: join(workspace, ".codex", "skills"), scope: "project" },
  ],
  plugins: ({ settings }) =>
    settings.flatMap(({ data }) =>
      Object.keys(asObject(data.plugins)).map((name) => ({
        name,
        enabled: valueAt(data, ["plugins", name, "enabled"]) !== false,
      })),
    ),
  hookRules: { events: COMMON_HOOK_EVENTS },
  serverLog: "its logs_*.sqlite files",
  variables: ["CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  ownVariable: /^(?:CODEX_|OPENAI_)/,
  currentSession: { variable: "CODEX_THREAD_ID", holds: "id" },
  history: async () => (await import("./history.js")).history,
  lock: {
    isTaken: (session, version) => {
      const lease = leasePath(session);
      const minor = Number(/^0\.(\d+)/.exec(version ?? "0.0")?.[1] ?? Number.POSITIVE_INFINITY);
      return lease !== undefined && existsSync(dirname(lease)) && minor > LAST_MINOR_WITHOUT_LEASE;
    },
  },
};
