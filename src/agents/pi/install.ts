import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, SettingsFile, Setup } from "../../core/install.js";
import { own } from "../../core/json.js";
import { foldersUpFrom } from "../../io/files.js";
import { firstOf, pathsIn, targetIn } from "../kit/instructions.js";
import { foldersDownTo } from "../kit/repository.js";
import {
  fromSettings,
  PROVIDER_OF_KEY,
  providersInFile,
  providersInVariables,
  settingsAt,
  skillNeeding,
  visibleNames,
} from "../kit/setup.js";
import { agentFolder, workspaceOf } from "./store.js";

const INSTRUCTION_NAMES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

const inRoot = (env: Environment, name: string): string => join(agentFolder(env), name);

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const inFolder = (folder: string, scope: "user" | "project"): SettingsFile[] => [
    { syntax: "json", scope, path: join(folder, "settings.json"), mayBeEmpty: true },
    { syntax: "json", scope, path: join(folder, "mcp.json"), serverKeys: ["mcpServers"] },
  ];
  return [
    { syntax: "json", scope: "user", path: inRoot(env, "auth.json"), agentOwned: true, mayBeEmpty: true },
    { syntax: "json", scope: "user", path: inRoot(env, "trust.json"), agentOwned: true },
    { syntax: "json", scope: "user", path: inRoot(env, "models.json"), allows: ["comments", "trailing commas"] },
    ...inFolder(agentFolder(env), "user"),
    ...(workspace ? inFolder(join(workspace, ".pi"), "project") : []),
  ];
}

/** The decision on the nearest folder counts, and without one the user's default. */
function isTrusted({ env, settings, workspace }: Setup): boolean {
  const decisions = settingsAt(settings, inRoot(env, "trust.json"))?.data ?? {};
  const nearest = foldersUpFrom(workspace)
    .map((folder) => own(decisions, folder))
    .find((decision) => typeof decision === "boolean");
  return nearest ?? settingsAt(settings, inRoot(env, "settings.json"))?.data.defaultProjectTrust === "always";
}

export const install: Install = {
  programs: ["pi"],
  configRoot: agentFolder,
  dataRoot: agentFolder,
  settingsFiles,
  reads: ({ scope }, setup) => scope !== "project" || isTrusted(setup),
  credentials: ({ env, settings }) => ({
    found: [
      ...providersInFile(settingsAt(settings, inRoot(env, "auth.json"))),
      ...providersInFile(settingsAt(settings, inRoot(env, "models.json")), "providers"),
      ...providersInVariables(env, PROVIDER_OF_KEY),
    ],
    uninspected: "the variables of its less common providers",
  }),
  signIn: "Start pi and run /login.",
  instructions: ({ env, workspace }) => ({
    files: [
      ...firstOf("user", pathsIn(agentFolder(env), INSTRUCTION_NAMES)),
      ...foldersUpFrom(workspace)
        .reverse()
        .flatMap((folder) => firstOf("project", pathsIn(folder, INSTRUCTION_NAMES))),
    ],
    folders: foldersDownTo(workspace),
    names: INSTRUCTION_NAMES,
    target: targetIn(workspace, INSTRUCTION_NAMES),
  }),
  sessionKeeping: {
    originOf: (session) => ({ workspace: workspaceOf(session) }),
    afterMove: ({ id }) => ({
      cause: "pi lists the sessions of the folder that it starts in, and does not run one whose folder is gone",
      remedy: "In the new folder, fork by id.",
      command: ["pi", "--fork", id],
    }),
  },
  isTrusted,
  whenUntrusted: "the settings, servers, extensions and skills in its .pi folder are not loaded",
  selection: ({ settings }) => ({ model: fromSettings(settings, "defaultModel") }),
  stores: (env) => ({ memory: [inRoot(env, "AGENTS.md")] }),
  skillFolders: ({ env, workspace }) => [
    { path: inRoot(env, "skills"), scope: "user" },
    { path: join(env.home, ".agents", "skills"), scope: "user" },
    { path: join(workspace, ".pi", "skills"), scope: "project" },
    ...foldersDownTo(workspace).map((folder) => ({
      path: join(folder, ".agents", "skills"),
      scope: "project" as const,
    })),
  ],
  nestsSkills: true,
  skillFault: skillNeeding("description"),
  plugins: ({ env }) => visibleNames(inRoot(env, "extensions")).map((name) => ({ name, enabled: true })),
  variables: `PI_CODING_AGENT PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR PI_OFFLINE PI_SKIP_VERSION_CHECK
    PI_TELEMETRY PI_SESSION_ID PI_SESSION_FILE`.split(/\s+/),
  ownVariable: /^PI_/,
};
