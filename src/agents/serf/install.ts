import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Credentials, Install, Instructions, SettingsFile, Setup, Sourced } from "../../core/install.js";
import { xdgFolder } from "../../io/environment.js";
import { allOf, withinBudget } from "../kit/instructions.js";
import { foldersFromRoot } from "../kit/repository.js";
import {
  fromSettings,
  fromVariables,
  providersInFile,
  providersInVariables,
  registeredPlugins,
  settingsAt,
  visibleNames,
} from "../kit/setup.js";

const PROVIDER_OF_VARIABLE = {
  OPENAI_API_KEY: "openai",
  ANTHROPIC_API_KEY: "anthropic",
  GEMINI_API_KEY: "google",
  GOOGLE_API_KEY: "google",
  OPENROUTER_API_KEY: "openrouter",
};
const INSTRUCTION_BYTES = 32_768;

/** The name that this install goes by: the older one only if nothing has the newer. */
function era(env: Environment): "evener" | "serf" {
  const bases = [xdgFolder(env, "XDG_CONFIG_HOME"), xdgFolder(env, "XDG_STATE_HOME")];
  const has = (name: string): boolean => bases.some((base) => existsSync(join(base, name)));
  return !has("evener") && (has("serf") || existsSync(join(env.home, ".serf"))) ? "serf" : "evener";
}

const configRoot = (env: Environment): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), era(env));
const stateRoot = (env: Environment): string => join(xdgFolder(env, "XDG_STATE_HOME"), era(env));
const tomlFolder = (env: Environment): string => (era(env) === "serf" ? join(env.home, ".serf") : configRoot(env));
const variable = (env: Environment, name: string): Sourced | undefined =>
  fromVariables(env, `EVENER_${name}`, `SERF_${name}`);
const providersPath = (env: Environment): string =>
  variable(env, "PROVIDERS_CONFIG")?.value ?? join(tomlFolder(env), "providers.toml");
const credentialsPath = (env: Environment): string =>
  variable(env, "CREDENTIALS_CONFIG")?.value ?? join(dirname(providersPath(env)), "credentials.toml");

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const toml = (path: string, scope: SettingsFile["scope"] = "user"): SettingsFile => ({ path, syntax: "toml", scope });
  const servers = (folder: string, scope: SettingsFile["scope"]): SettingsFile => {
    return { path: join(folder, "mcp.json"), syntax: "json", scope, serverKeys: ["mcpServers"] };
  };
  const project = workspace && join(workspace, `.${era(env)}`);
  return [
    { ...toml(credentialsPath(env)), agentOwned: true },
    toml(providersPath(env)),
    ...["hub.toml", "launch.toml"].map((name) => toml(join(tomlFolder(env), name))),
    servers(configRoot(env), "user"),
    ...(project ? ["launch.toml", "launch.local.toml"].map((name) => toml(join(project, name), "project")) : []),
    ...(project ? [servers(project, "project")] : []),
  ];
}

function credentials({ env, settings }: Setup): Credentials {
  const signIns = join(stateRoot(env), "auth");
  const records = visibleNames(signIns).filter((name) => name.endsWith(".json"));
  return {
    found: [
      ...providersInFile(settingsAt(settings, credentialsPath(env)), "providers", "instances"),
      ...records.map((name) => ({ value: basename(name, ".json"), source: join(signIns, name) })),
      ...providersInVariables(env, PROVIDER_OF_VARIABLE),
    ],
    uninspected:
      settingsAt(settings, providersPath(env)) && "the instances in providers.toml, which may bring their own",
  };
}

function selection({ env, settings }: Setup): ReturnType<Install["selection"]> {
  const model = fromSettings(settings, "model") ?? variable(env, "MODEL");
  const provider = /^([^/]+)\//.exec(model?.value ?? "")?.[1] ?? fromSettings(settings, "default")?.value ?? "";
  const baseUrl =
    fromSettings(settings, "providers", provider, "base_url") ??
    fromSettings(settings, "instances", provider, "base_url") ??
    fromVariables(env, `${provider.toUpperCase().replaceAll("-", "_")}_BASE_URL`);
  return { model, baseUrl };
}

/** Which files it loads beside AGENTS.md depends on the model's maker. The user's file has a limit of its own. */
function instructions({ env, workspace }: Setup): Instructions {
  const folders = foldersFromRoot(workspace);
  const budget = {
    bytes: INSTRUCTION_BYTES,
    name: era(env),
    remedy: () => "Shorten the files. No setting raises the limit.",
  };
  return {
    files: [
      ...withinBudget(allOf("user", [join(configRoot(env), "AGENTS.md")]), budget),
      ...withinBudget(
        allOf(
          "project",
          folders.map((folder) => join(folder, "AGENTS.md")),
        ),
        budget,
      ),
    ],
    folders,
    names: ["AGENTS.md", "CLAUDE.md", "GEMINI.md"],
    target: join(workspace, "AGENTS.md"),
    uninspected: "the file that it adds for the model's maker, such as CLAUDE.md, which counts towards the same limit",
  };
}

export const install: Install = {
  programs: ["evener", "serf"],
  configRoot,
  dataRoot: (env) => env.stateDir ?? variable(env, "STATE_DIR")?.value ?? stateRoot(env),
  settingsFiles,
  credentials,
  signIn: "Connect a provider in the hub, or set its key variable.",
  isTrusted: () => undefined,
  whenUntrusted: "its shared launch.toml is skipped",
  selection,
  instructions,
  stores: () => ({}),
  skillFolders: ({ env }) => [{ path: join(configRoot(env), "skills"), scope: "user" }],
  plugins: ({ env }) =>
    registeredPlugins(join(configRoot(env), "plugins", "installed_plugins.json"), (_, entry) => entry.enabled === true),
  variables: [...Object.keys(PROVIDER_OF_VARIABLE), "XDG_CONFIG_HOME", "XDG_STATE_HOME"],
  ownVariable: /^(?:EVENER|SERF)_/,
};
