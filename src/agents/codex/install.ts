import { dirname, join, relative } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile, Setup } from "../../core/install.js";
import { asArray, asObject, asString, valueAt } from "../../core/json.js";
import { systemVariable } from "../../io/environment.js";
import { checkoutRoot, foldersFromRoot, mainCheckoutRoot } from "../kit/repository.js";
import { visibleNames, winningValue } from "../kit/setup.js";
import { baseUrl, chosen, credentials, hasProvider, remarks } from "./install-auth.js";
import { hookRules } from "./install-hooks.js";
import { instructions } from "./install-instructions.js";
import { effectiveData, TRIED_VERSION, validate } from "./install-rules.js";
import { sessionKeeping } from "./install-sessions.js";
import { roots } from "./store.js";

const MAX_SKILL_NAME = 64;
const LARGE_FILE_BYTES = 1e9;

const root = (env: Environment): string => roots(env)[0] ?? "";

function systemFolder(env: Environment): string {
  if (env.platform !== "win32") return "/etc/codex";
  return join(systemVariable(env, "ProgramData") ?? "C:\\ProgramData", "OpenAI", "Codex");
}

function configFile(path: string, scope: SettingsFile["scope"]): SettingsFile {
  return { path, syntax: "toml", scope, hooks: true, serverKeys: ["mcp_servers"] };
}

function layer(folder: string, scope: SettingsFile["scope"], hooksFolder = folder): SettingsFile[] {
  return [
    configFile(join(folder, "config.toml"), scope),
    { path: join(hooksFolder, "hooks.json"), syntax: "json", scope, hooks: true },
  ];
}

/** A linked worktree takes its hooks from the main checkout. */
function projectLayers(workspace: string): SettingsFile[] {
  const [checkout, main] = [checkoutRoot(workspace), mainCheckoutRoot(workspace)];
  return foldersFromRoot(workspace).flatMap((folder) =>
    layer(join(folder, ".codex"), "project", join(main, relative(checkout, folder), ".codex")),
  );
}

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  return [
    ...layer(systemFolder(env), "managed"),
    { path: join(root(env), "auth.json"), syntax: "json", scope: "user", agentOwned: true },
    ...layer(root(env), "user"),
    ...(workspace ? projectLayers(workspace) : []),
    configFile(join(systemFolder(env), "managed_config.toml"), "managed"),
    { path: join(systemFolder(env), "requirements.toml"), syntax: "toml", scope: "managed", hooks: true },
  ];
}

/** Trust is given to a folder, to its checkout, or to the checkout that its worktree was made from. */
function trustLevel({ settings, env }: Setup, folder: string): unknown {
  const keyOf = (path: string): string => (env.platform === "win32" ? path.toLowerCase() : path);
  const projects = settings.flatMap(({ scope, data }) =>
    scope === "project" ? [] : Object.entries(asObject(data.projects)),
  );
  const levels = new Map(projects.map(([path, project]) => [keyOf(path), asObject(project).trust_level]));
  const candidates = [folder, checkoutRoot(folder), mainCheckoutRoot(folder)];
  return candidates.map((path) => levels.get(keyOf(path))).find(Boolean);
}

const trusts = (setup: Setup, folder: string): boolean => trustLevel(setup, folder) === "trusted";

const skillFault: Install["skillFault"] = ({ fields, hasByteOrderMark }) => {
  if (hasByteOrderMark) return "it starts with a byte order mark, which hides its front matter";
  if (!fields) return fields === null ? "its front matter is not YAML" : "it has no front matter";
  if (!fields.description) return "it has no description";
  return (asString(fields.name)?.length ?? 0) > MAX_SKILL_NAME
    ? `its name is over ${MAX_SKILL_NAME} characters`
    : undefined;
};

const growingFiles: Install["growingFiles"] = (env) => {
  const logs = visibleNames(root(env)).filter((name) => /^logs_\d+\.sqlite(?:-wal)?$/.test(name));
  const state = visibleNames(root(env)).filter((name) => /^state_\d+\.sqlite(?:-wal)?$/.test(name));
  const of = (names: string[], holds: string, remedy: string) =>
    names.map((name) => ({ path: join(root(env), name), limit: LARGE_FILE_BYTES, holds, remedy }));
  return [
    ...of(
      [...logs, join("log", "codex-tui.log")],
      "it holds only Codex's own debug log",
      "Close every Codex, then move it aside, with any -wal and -shm files.",
    ),
    ...of(
      state,
      "it holds the index of threads, which every start opens",
      "Close every Codex so that it can compact the file. Back it up before you move it.",
    ),
  ];
};

export const install: Install = {
  programs: ["codex"],
  configRoot: root,
  dataRoot: root,
  settingsFiles,
  harmlessKeys: ["model_auto_compact_token_limit"],
  instructions: (setup) => instructions(setup, trustLevel(setup, setup.workspace) === "untrusted"),
  sessionKeeping,
  reads: ({ scope, path }, setup) => scope !== "project" || trusts(setup, dirname(dirname(path))),
  effectiveData,
  triedVersions: [TRIED_VERSION],
  validate,
  remarks,
  growingFiles,
  credentials,
  signIn: "Run codex login.",
  isTrusted: (setup) => trusts(setup, setup.workspace),
  whenUntrusted: "the settings, hooks and rules in its .codex folder are skipped",
  selection(setup) {
    const provider = chosen(setup, "model_provider");
    const undefinedProvider = provider && !hasProvider(provider.value, setup) ? provider : undefined;
    return { model: chosen(setup, "model"), undefinedProvider, baseUrl: baseUrl(setup) };
  },
  stores: (env) => ({
    catalog: [join(root(env), "models_cache.json")],
    memory: [join(root(env), "AGENTS.md"), join(root(env), "memories")],
  }),
  skillFolders: ({ env, workspace }) => [
    { path: join(root(env), "skills"), scope: "user" },
    { path: join(env.home, ".agents", "skills"), scope: "user" },
    ...foldersFromRoot(workspace).flatMap((folder) =>
      [".agents", ".codex"].map((name) => ({ path: join(folder, name, "skills"), scope: "project" as const })),
    ),
  ],
  skillFault,
  isSwitchedOff: ({ kind, name, path }, { settings }) =>
    kind === "server"
      ? winningValue(settings, "mcp_servers", name, "enabled") === false
      : asArray(winningValue(settings, "skills", "config"))
          .map(asObject)
          .some((entry) => entry.enabled === false && (entry.path === path || entry.name === name)),
  plugins: ({ settings }) =>
    settings.flatMap(({ data }) =>
      Object.keys(asObject(data.plugins)).map((name) => ({
        name,
        enabled: valueAt(data, ["plugins", name, "enabled"]) !== false,
      })),
    ),
  hookRules,
  serverLog: "its logs_*.sqlite files",
  variables: ["CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  ownVariable: /^(?:CODEX_|OPENAI_)/,
};
