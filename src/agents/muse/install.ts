import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, Instructions, Objection, Settings, SettingsFile, Setup } from "../../core/install.js";
import { asString, type JsonObject, valueAt } from "../../core/json.js";
import { xdgFolder } from "../../io/environment.js";
import { peekJson } from "../../io/files.js";
import { wordList } from "../../util/words.js";
import { allOf, firstOf, pathsIn, targetIn, untilTrusted, withGap } from "../kit/instructions.js";
import { matcherFlaw } from "../kit/matchers.js";
import { foldersFromRoot } from "../kit/repository.js";
import {
  COMMON_HOOK_EVENTS,
  fromSettings,
  fromVariables,
  pathFrom,
  providersInFile,
  providersInVariables,
  settingsAt,
  visibleNames,
} from "../kit/setup.js";
import { roots } from "./store.js";

const INSTRUCTION_NAMES = ["AGENTS.md", "CLAUDE.md"];
const SERVER_KEYS = ["mcp_servers", "mcpServers"];
const BOTH_KEYS = `the file has both ${SERVER_KEYS.join(" and ")}`;
const OWN_HOOK_EVENTS = wordList("StopFailure PostToolBatch Interrupt SessionFork ToolUseStart PreLLMCall PostLLMCall");
/** How Muse reads a matcher is not published, so only a permission rule in its place is taken for a mistake. */
const RULE_AS_MATCHER = /^[Bb]ash\(/;
const SHELL_MATCHERS = { names: ["bash", "Bash"], tools: {} };

const configRoot = (env: Environment): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), "muse");
const dataRoot = (env: Environment): string => roots(env)[0] ?? "";
const inConfig = (env: Environment, name: string): string => join(configRoot(env), name);

function managedHooksPath(settings: JsonObject, env: Environment): string | undefined {
  const name = asString(settings.managed_hooks_path);
  return name ? pathFrom(configRoot(env), name, env) : undefined;
}

function settingsFiles(env: Environment, workspace?: string): SettingsFile[] {
  const user = { syntax: "json", scope: "user" } as const;
  const path = inConfig(env, "settings.json");
  const hooksAt = (scope: SettingsFile["scope"], file: string | undefined): SettingsFile[] =>
    file ? [{ path: file, syntax: "json", scope, hooks: true }] : [];
  return [
    { ...user, path, hooks: true, serverKeys: SERVER_KEYS },
    { ...user, path: inConfig(env, "auth.json"), agentOwned: true },
    { ...user, path: inConfig(env, "trust.json"), agentOwned: true },
    ...hooksAt("project", workspace && join(workspace, ".muse", "hooks.json")),
    ...hooksAt("managed", managedHooksPath(peekJson(path), env)),
  ];
}

const hasBothServerKeys = (data: JsonObject): boolean => SERVER_KEYS.every((key) => Object.hasOwn(data, key));

function validate({ data, serverKeys }: Settings, { env }: Setup): Objection[] {
  if (!serverKeys) return [];
  const found: Objection[] = [];
  if (data.schema_version === undefined)
    found.push({ effect: "refused", cause: "schema_version is missing", remedy: 'Add "schema_version": 1.' });
  if (hasBothServerKeys(data)) {
    const cause = `no MCP server is loaded, since ${BOTH_KEYS}`;
    found.push({
      effect: "dropped",
      cause,
      remedy: "Put all servers under one of the two keys, and remove the other.",
    });
  }
  const managed = managedHooksPath(data, env);
  if (managed && !existsSync(managed)) {
    const cause = `managed_hooks_path names ${managed}, which does not exist`;
    found.push({ effect: "dropped", cause, remedy: "Restore that file, or remove the key." });
  }
  return found;
}

function isTrusted({ env, settings, workspace }: Setup): boolean {
  const decisions = settingsAt(settings, inConfig(env, "trust.json"))?.data ?? {};
  return valueAt(decisions, ["projects", workspace, "decision"]) === "trusted";
}

function instructions(setup: Setup): Instructions {
  const { env, workspace } = setup;
  const folders = foldersFromRoot(workspace);
  const found = folders.flatMap((folder) => firstOf("project", pathsIn(folder, INSTRUCTION_NAMES)));
  return {
    files: [
      ...allOf("user", [inConfig(env, "AGENTS.md"), join(env.home, ".claude", "CLAUDE.md")]),
      ...withGap(found, !isTrusted(setup) && untilTrusted("If you trust this folder, start muse in it and say so.")),
    ],
    folders,
    names: INSTRUCTION_NAMES,
    target: targetIn(workspace, INSTRUCTION_NAMES),
  };
}

export const install: Install = {
  programs: ["muse"],
  configRoot,
  dataRoot,
  settingsFiles,
  validate,
  credentials: ({ env, settings }) => ({
    found: [
      ...providersInFile(settingsAt(settings, inConfig(env, "auth.json")), "providers"),
      ...providersInVariables(env, { META_API_KEY: "meta" }),
    ],
    uninspected: env.platform === "darwin" ? "the macOS Keychain" : undefined,
  }),
  signIn: "Start muse and sign in.",
  ownCommands: {
    listSkills: "muse skills list --enabled-only --json",
    report:
      "Report it with /feedback in Muse. `muse export --session <id> --redacted --out <file>` and `muse trace inspect --session-log <log>` give Muse's own account, and `muse resume --last` goes on.",
  },
  instructions,
  isTrusted,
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
    ...wordList(".agents .claude .codex").map((name) => ({
      path: join(env.home, name, "skills"),
      scope: "user" as const,
    })),
    ...wordList(".agents .claude").map((name) => ({
      path: join(workspace, name, "skills"),
      scope: "project" as const,
    })),
  ],
  plugins: ({ env }) => visibleNames(join(dataRoot(env), "plugins")).map((name) => ({ name, enabled: true })),
  whyNoServers: ({ data }) => (hasBothServerKeys(data) ? BOTH_KEYS : undefined),
  hookRules: {
    events: [...COMMON_HOOK_EVENTS, ...OWN_HOOK_EVENTS],
    matcherFault: ({ event, matcher }) =>
      event.includes("ToolUse") && RULE_AS_MATCHER.test(matcher) ? matcherFlaw(matcher, SHELL_MATCHERS) : undefined,
    strict: {
      groupKeys: ["matcher", "hooks"],
      handlerKeys: wordList(
        "type command commandWindows timeout statusMessage async silent outputCapabilities onFailure",
      ),
    },
  },
  variables: ["MUSE_MODEL", "MUSE_CURRENT_SESSION_LOG", "META_API_KEY", "XDG_CONFIG_HOME", "XDG_DATA_HOME"],
  ownVariable: /^(?:MUSE_|META_(?:API_KEY|\w*BASE_URL)$)/,
};
