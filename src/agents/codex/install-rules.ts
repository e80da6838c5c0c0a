/** What Codex 0.177.3 accepts in its files. test/check-real-clis.test.js holds these rules to the real program. */
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Objection, Settings, Setup } from "../../core/install.js";
import { asObject, asString, isObject, type JsonObject, valueAt } from "../../core/json.js";
import { expandHome } from "../../util/home.js";
import { wordList } from "../../util/words.js";
import { each, either, flag, listOf, number, oneOf, table, tableOf, text, texts, wholeNumber } from "../kit/shape.js";
import { HOOKS } from "./install-hooks.js";

/** The version on which these rules were tried. When it retired each value is not known. */
export const TRIED_VERSION = "0.177.3";
export const RESERVED_PROVIDERS = wordList("openai ollama lmstudio");
const NOT_FOR_PROJECTS = wordList(
  "model_provider model_providers openai_base_url chatgpt_base_url profile profiles notify otel",
);
const ONLY_WITH_COMMAND = wordList("args env env_vars cwd");
const ONLY_WITH_URL = wordList("url bearer_token_env_var http_headers env_http_headers");

const count = wholeNumber(0);
const PROFILE = {
  ...each("model model_provider model_reasoning_effort plan_mode_reasoning_effort service_tier", text),
  approval_policy: either(oneOf("on-request never on-failure"), oneOf("untrusted"), table({}, ["granular"])),
  approvals_reviewer: oneOf("user auto_review guardian_subagent"),
  sandbox_mode: oneOf("read-only workspace-write danger-full-access"),
  model_reasoning_summary: oneOf("auto concise detailed none"),
  model_verbosity: oneOf("low medium high"),
  personality: oneOf("none friendly pragmatic"),
  web_search: oneOf("disabled cached indexed live"),
  features: tableOf(either(flag, table())),
};
const PROVIDER = table({
  ...each("name base_url env_key experimental_bearer_token", text),
  ...each("http_headers env_http_headers query_params", tableOf(text)),
  ...each("request_max_retries stream_max_retries stream_idle_timeout_ms", count),
  wire_api: either(oneOf("responses"), oneOf("chat")),
  requires_openai_auth: flag,
});
const SERVER = table({
  ...each("command url cwd bearer_token_env_var", text),
  ...each("args enabled_tools disabled_tools", texts),
  ...each("env http_headers env_http_headers", tableOf(text)),
  ...each("enabled required", flag),
  ...each("startup_timeout_sec tool_timeout_sec", number),
  startup_timeout_ms: count,
  env_vars: listOf(),
});
const SWITCH = table({ enabled: flag });
const EXPORTER = either(oneOf("none statsig"), table());
const CONFIG = table({
  ...PROFILE,
  ...each(
    `review_model instructions developer_instructions compact_prompt chatgpt_base_url openai_base_url oss_provider
    default_permissions model_instructions_file model_catalog_json sqlite_home log_dir`,
    text,
  ),
  ...each(
    `hide_agent_reasoning show_raw_agent_reasoning check_for_update_on_startup disable_paste_burst allow_login_shell
    suppress_unstable_features_warning`,
    flag,
  ),
  ...each("model_context_window model_auto_compact_token_limit project_doc_max_bytes tool_output_token_limit", count),
  ...each("notify project_doc_fallback_filenames project_root_markers", texts),
  permissions: table(),
  tools: table({ web_search: either(flag, table()) }),
  memories: table(each("use_memories generate_memories", flag)),
  notice: table(each("hide_full_access_warning hide_rate_limit_model_nudge", flag)),
  ...each("plugins apps", tableOf(SWITCH)),
  ...each("analytics feedback", SWITCH),
  otel: table({
    ...each("exporter trace_exporter metrics_exporter", EXPORTER),
    environment: text,
    log_user_prompt: flag,
  }),
  forced_login_method: oneOf("chatgpt api"),
  cli_auth_credentials_store: oneOf("file keyring auto ephemeral"),
  mcp_oauth_credentials_store: oneOf("auto file keyring disabled"),
  file_opener: oneOf("vscode vscode-insiders windsurf cursor none"),
  sandbox_workspace_write: table({
    ...each("network_access exclude_slash_tmp exclude_tmpdir_env_var", flag),
    writable_roots: texts,
  }),
  shell_environment_policy: table({
    inherit: oneOf("core all none"),
    set: tableOf(text),
    ...each("exclude include_only", texts),
    ignore_default_excludes: flag,
  }),
  history: table({ persistence: oneOf("save-all none"), max_bytes: count }),
  tui: table({
    ...each("animations show_tooltips", flag),
    ...each("status_line terminal_title", texts),
    theme: text,
    alternate_screen: oneOf("auto always never"),
    notifications: either(flag, texts),
    notification_method: oneOf("auto osc9 bel"),
    notification_condition: oneOf("unfocused always"),
  }),
  windows: table({ sandbox: oneOf("elevated unelevated mxc") }),
  agents: table(each("max_threads max_depth", count)),
  skills: table({ config: listOf(table({ ...each("path name", text), enabled: flag }, ["enabled"])) }),
  projects: tableOf(table({ trust_level: oneOf("trusted untrusted") })),
  profiles: tableOf(table(PROFILE)),
  model_providers: tableOf(PROVIDER),
  mcp_servers: tableOf(SERVER),
  hooks: HOOKS,
});

const refused = (cause: string, remedy?: string): Objection => ({ effect: "refused", cause, remedy });
const retired = (cause: string, remedy: string): Objection => ({ ...refused(cause, remedy), since: TRIED_VERSION });

/** Codex does not let a project choose where requests go, or what runs beside them. */
export function effectiveData({ data, scope }: Settings): JsonObject {
  if (scope !== "project") return data;
  return Object.fromEntries(Object.entries(data).filter(([key]) => !NOT_FOR_PROJECTS.includes(key)));
}

function retiredValues(data: JsonObject): Objection[] {
  const found: Objection[] = [];
  if (data.profile !== undefined)
    found.push(
      retired(
        "profile is no longer supported",
        "Remove it, put that profile's keys in <name>.config.toml, and start with --profile <name>.",
      ),
    );
  if (data.approval_policy === "untrusted")
    found.push(
      retired('approval_policy = "untrusted" is no longer supported', 'Remove it, or set it to "on-request".'),
    );
  for (const [id, provider] of Object.entries(asObject(data.model_providers))) {
    const key = `model_providers.${id}`;
    const { wire_api, name } = asObject(provider);
    if (wire_api === "chat")
      found.push(
        retired(
          `wire_api = "chat" in ${key} is no longer supported, even in a provider that is not in use`,
          'Set it to "responses", or remove the entry.',
        ),
      );
    if (RESERVED_PROVIDERS.includes(id))
      found.push(
        retired(`${key} has the id of a built-in provider`, "Give it another id, here and in model_provider."),
      );
    else if (!name && !id.startsWith("amazon-bedrock"))
      found.push(retired(`${key}.name is missing`, "Give it a name."));
  }
  return found;
}

/** Layers are merged before they are judged, so an entry may only adjust a server of another file. */
function transportFaults(data: JsonObject, { settings }: Setup): Objection[] {
  return Object.entries(asObject(data.mcp_servers)).flatMap(([name, entry]) => {
    const has = (key: string): boolean => settings.some((file) => valueAt(file.data, ["mcp_servers", name, key]));
    if (!has("command") && !has("url")) return refused(`mcp_servers.${name} has neither a command nor a url`);
    const [kind, others] = has("command") ? ["command", ONLY_WITH_URL] : ["url", ONLY_WITH_COMMAND];
    return [...others, "bearer_token"]
      .filter((key) => key in asObject(entry))
      .map((key) => refused(`mcp_servers.${name}.${key} is not for a server with a ${kind}`));
  });
}

function missingFiles({ data, path }: Settings, { env }: Setup): Objection[] {
  return wordList("model_instructions_file model_catalog_json").flatMap((key) => {
    const named = expandHome(asString(data[key]) ?? "", env.home);
    return named && !existsSync(resolve(dirname(path), named))
      ? refused(`${key} names a file that does not exist`)
      : [];
  });
}

/** A built-in profile's name starts with a colon. */
function undefinedPermissions(data: JsonObject, { settings }: Setup): Objection[] {
  const name = asString(data.default_permissions);
  if (!name || name.startsWith(":") || settings.some((file) => valueAt(file.data, ["permissions", name]))) return [];
  return [refused("default_permissions names a profile that no [permissions] table defines")];
}

function ignoredKeys({ data, scope }: Settings): Objection[] {
  const ignored = (key: string, remedy: string): Objection[] =>
    key in data ? [{ effect: "dropped", cause: `${key} is ignored in this place`, remedy }] : [];
  return [
    ...(scope === "project" ? NOT_FOR_PROJECTS : []).flatMap((key) => ignored(key, "Move it to your own config.toml.")),
    ...["mcpServers", "mcp-servers"].flatMap((key) => ignored(key, "Name the table mcp_servers.")),
  ];
}

function validateHooksFile(data: JsonObject): Objection[] {
  const strangers = Object.keys(data).filter((key) => key !== "hooks" && key !== "description");
  return [...strangers.map((key) => `${key} is not allowed beside "hooks"`), ...table({ hooks: HOOKS })(data, "")].map(
    (cause) => ({ effect: "voided", cause }),
  );
}

/** Codex merges its layers first, so it never sees a value that a later file replaces. */
function notReplaced(file: Settings, { settings }: Setup): JsonObject {
  const later = settings.slice(settings.findIndex(({ path }) => path === file.path) + 1).map(effectiveData);
  const entries = Object.entries(effectiveData(file));
  return Object.fromEntries(entries.filter(([key, value]) => isObject(value) || !later.some((data) => key in data)));
}

export function validate(file: Settings, setup: Setup): Objection[] {
  if (basename(file.path) === "hooks.json") return validateHooksFile(file.data);
  if (!file.serverKeys) return [];
  const data = notReplaced(file, setup);
  const wrongTypes = CONFIG(data, "").map((cause) => refused(cause));
  return [
    ...wrongTypes,
    ...(wrongTypes.length === 0 ? transportFaults(data, setup) : []),
    ...retiredValues(data),
    ...missingFiles(file, setup),
    ...undefinedPermissions(data, setup),
    ...ignoredKeys(file),
  ];
}
