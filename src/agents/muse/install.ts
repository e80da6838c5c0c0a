import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile } from "../../core/install.js";
import { xdgFolder } from "../../io/environment.js";
import {
  COMMON_HOOK_EVENTS,
  fromSettings,
  fromVariables,
  providersInFile,
  providersInVariables,
  settingsAt,
  valueAt,
  visibleNames,
} from "../kit/setup.js";
import { roots } from "./store.js";

const configRoot = (env: Environment): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), "muse");
const dataRoot = (env: Environment): string => roots(env)[0] ?? "";
const inConfig = (env: Environment, name: string): string => join(configRoot(env), name);

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const user = { syntax: "json", scope: "user" } as const;
  const files: SettingsFile[] = [
    { ...user, path: inConfig(env, "settings.json"), hooks: true, serverKeys: ["mcp_servers", "mcpServers"] },
    { ...user, path: inConfig(env, "auth.json"), agentOwned: true },
    { ...user, path: inConfig(env, "trust.json"), agentOwned: true },
  ];
  if (workspace)
    files.push({ path: join(workspace, ".muse", "hooks.json"), syntax: "json", scope: "project", hooks: true });
  return files;
}

export const install: Install = {
  programs: ["muse"],
  configRoot,
  dataRoot,
  settingsFiles,
  credentials: ({ env, settings }) => ({
    found: [
      ...providersInFile(settingsAt(settings, inConfig(env, "auth.json")), "providers"),
      ...providersInVariables(env, { META_API_KEY: "meta" }),
    ],
  }),
  signIn: "Start muse and sign in.",
  ownCommands: {
    listSkills: "muse skills list --enabled-only --json",
    report:
      "Report it with /feedback in Muse. `muse export --session <id> --redacted --out <file>` and `muse trace inspect --session-log <log>` give Muse's own account, and `muse resume --last` goes on.",
  },
  isTrusted: ({ env, settings, workspace }) =>
    valueAt(settingsAt(settings, inConfig(env, "trust.json"))?.data ?? {}, ["projects", workspace, "decision"]) ===
    "trusted",
  whenUntrusted: "its rules, skills and hooks are skipped, and a trusted parent folder does not count",
  selection: ({ env, settings }) => ({
    model: fromVariables(env, "MUSE_MODEL") ?? fromSettings(settings, "model"),
    baseUrl:
      fromVariables(env, ...Object.keys(env.vars).filter((name) => /^(?:MUSE|META)_\w*BASE_URL$/.test(name))) ??
      fromSettings(settings, "endpoint_transport", "base_url") ??
      fromSettings(settings, "base_url"),
  }),
  stores: (env) => ({
    catalog: [join(dataRoot(env), "model-catalog")],
    memory: [join(dataRoot(env), "memory")],
    crashes: [join(dataRoot(env), "crashes")],
  }),
  skillFolders: ({ env, workspace }) => [
    { path: inConfig(env, "skills"), scope: "user" },
    { path: join(workspace, ".agents", "skills"), scope: "project" },
  ],
  plugins: ({ env }) => visibleNames(join(dataRoot(env), "plugins")).map((name) => ({ name, enabled: true })),
  hookRules: {
    events: COMMON_HOOK_EVENTS,
    strict: {
      groupKeys: ["matcher", "hooks"],
      handlerKeys: "type command commandWindows timeout statusMessage async silent outputCapabilities".split(" "),
    },
  },
  variables: ["MUSE_MODEL", "MUSE_CURRENT_SESSION_LOG", "META_API_KEY", "XDG_CONFIG_HOME", "XDG_DATA_HOME"],
  ownVariable: /^(?:MUSE_|META_(?:API_KEY|\w*BASE_URL)$)/,
};
