/**
 * Settings, and what the real programs do with them: `works`, `refused` (it does not start), `voided` (the whole file
 * is ignored) or `dropped` (one entry is). Each case is [outcome, content, file].
 */
const COMMAND = { type: "command", command: "true" };
const hook = (event, handler = COMMAND, group = {}) => ({ hooks: { [event]: [{ ...group, hooks: [handler] }] } });
const allow = (rule) => ({ permissions: { allow: [rule] } });
const PROVIDER = '[model_providers.p]\nname = "p"\n';
const SERVER = '[mcp_servers.m]\ncommand = "true"\n';
const server = (entry) => ({ mcpServers: { a: entry } });
const SERVERS = ".mcp.json";
const HOOKS = ".codex/hooks.json";
const SKILL = ".codex/skills/s/SKILL.md";

const CLAUDE_CODE = [
  ["works", { futureKey: 1, env: { PORT: 1 }, effortLevel: "future" }],
  ["works", { cleanupPeriodDays: 1, attribution: { commit: "" }, enabledPlugins: { "a@b": false } }],
  ["works", { permissions: { defaultMode: "manual", deny: ["mcp__*", "Read(./a/**)"] } }],
  ["works", { statusLine: { ...COMMAND, padding: 0 }, sandbox: { network: { allowedDomains: [] } } }],
  ...["Bash(npm run:*)", "Bash(a (b)", "mcp__a__*", "WebFetch(domain:a.example)"].map((rule) => ["works", allow(rule)]),
  ["works", hook("PreToolUse", { ...COMMAND, timeout: 5 }, { matcher: "Edit|Write" })],
  ["works", { preferredNotifChannel: "terminal_bell" }],
  ["works", hook("StopFailure", { type: "prompt", prompt: "Why?" })],
  ["works", { hooks: [] }],
  ["voided", { model: 3 }],
  ["voided", { sandbox: { enableWeakerNestedSandbox: "yes" } }],
  ...["allowLocalBinding", "allowAllUnixSockets", "httpProxyPort", "socksProxyPort"].map((key) => [
    "voided",
    { sandbox: { network: { [key]: "1" } } },
  ]),
  ["voided", { cleanupPeriodDays: 0 }],
  ["voided", { includeCoAuthoredBy: "false" }],
  ["voided", { permissions: { defaultMode: "yolo" } }],
  ["voided", { permissions: { allow: "Bash" } }],
  ["voided", { statusLine: { command: "true" } }],
  ["voided", { enabledPlugins: ["a@b"] }],
  ["voided", { env: ["A=1"] }],
  ["voided", { sandbox: { enabled: "yes" } }],
  ["voided", hook("PreToolUse", { command: "true" })],
  ["voided", hook("PermissionRequest", COMMAND, { matcher: {} })],
  ["voided", hook("PreToolUse").hooks],
  ...["Bash(npm run", "bash", "Bash()", "*", "mcp__a__b(x)", "WebFetch(a.example)", "Read(a:*)", 3].map((rule) => [
    "dropped",
    allow(rule),
  ]),
  ["dropped", hook("PreToolCall")],
  ["dropped", hook("Stop", { ...COMMAND, timeout: "5" })],
  ["dropped", hook("Stop", { type: "http", url: "nowhere" })],
  ["dropped", { hooks: { Stop: [COMMAND] } }],
  ["works", server({ command: "true", args: ["a"], env: { A: "1" } }), SERVERS],
  ["voided", { servers: { a: { command: "true" } } }, SERVERS],
  ["voided", { mcpServers: [{ name: "a", command: "true" }] }, SERVERS],
  ["dropped", server({ command: "true", args: "a" }), SERVERS],
  ["dropped", server({ command: "true", env: { PORT: 1 } }), SERVERS],
  ["dropped", server({ type: "local", command: "true" }), SERVERS],
  ["dropped", server({ type: "http", command: "true" }), SERVERS],
];

const CODEX_KEYS_THAT_TAKE_NO_FREE_TEXT = `tui.animations tui.show_tooltips tui.terminal_title tui.alternate_screen
  tui.notification_condition tools.web_search memories.use_memories
  memories.generate_memories notice.hide_full_access_warning
  notice.hide_rate_limit_model_nudge plugins.a.enabled apps.a.enabled
  feedback.enabled otel.exporter otel.trace_exporter otel.metrics_exporter
  otel.log_user_prompt default_permissions
  sandbox_workspace_write.exclude_slash_tmp
  sandbox_workspace_write.exclude_tmpdir_env_var
  shell_environment_policy.include_only
  shell_environment_policy.ignore_default_excludes`.split(/\s+/);

const CODEX = [
  ["works", 'future_key = 1\nmodel_reasoning_effort = "future"'],
  ["works", 'approval_policy = "on-failure"\nsandbox_mode = "read-only"'],
  ["works", `${PROVIDER}wire_api = "responses"\n[profiles.a]\nmodel = "m"`],
  ["works", `${SERVER}args = ["a"]\nenv = { A = "1" }\nstartup_timeout_sec = 1.5`],
  ["works", '[mcp_servers.m]\ncommand = "/no/such/server"\nrequired = true\nenabled = false'],
  ["works", '[tui]\nnotification_method = "bel"'],
  ["refused", '[tui]\nnotification_method = "bell"'],
  ["works", 'default_permissions = ":workspace"\ntools.web_search = true\notel.exporter = "none"'],
  ["works", '[tui]\nalternate_screen = "never"\nnotification_condition = "always"\nterminal_title = []'],
  ["works", '[[skills.config]]\npath = "/a"\nenabled = false'],
  ["refused", '[[skills.config]]\npath = "/a"'],
  ["refused", "tui.theme = 1"],
  ["refused", "otel.environment = 1"],
  ...CODEX_KEYS_THAT_TAKE_NO_FREE_TEXT.map((key) => ["refused", `${key} = "wrong"`]),
  ["refused", 'approval_policy = "always"'],
  ["refused", 'approval_policy = "untrusted"'],
  ["refused", 'sandbox_mode = "full"'],
  ["refused", 'profile = "a"\n[profiles.a]\nmodel = "m"'],
  ["refused", 'notify = "say done"'],
  ["refused", "web_search = true"],
  ["refused", 'model_context_window = "200k"'],
  ["refused", 'model_instructions_file = "absent.md"'],
  ["refused", '[features]\nhooks = "true"'],
  ["refused", '[projects."/a"]\ntrust_level = "yes"'],
  ["refused", `${PROVIDER}wire_api = "chat"`],
  ["refused", '[model_providers.openai]\nname = "mine"'],
  ["refused", '[model_providers.p]\nenv_key = "P"'],
  ["refused", `${SERVER}args = "-y docs"`],
  ["refused", `${SERVER}env = { PORT = 1 }`],
  ["refused", `${SERVER}bearer_token_env_var = "T"`],
  ["refused", "[mcp_servers.m]\nenabled = false"],
  ["refused", '[mcp_servers.m]\ncommand = "/no/such/server"\nrequired = true'],
  ["refused", '[hooks.Stop]\ncommand = "true"'],
  ["works", hook("Stop", COMMAND, { matcher: "(" }), HOOKS],
  ["voided", hook("Stop", { command: "true" }), HOOKS],
  ["voided", { ...hook("Stop"), version: 1 }, HOOKS],
  ["dropped", hook("Notification"), HOOKS],
  ["dropped", hook("Stop", { type: "prompt", prompt: "Why?" }), HOOKS],
  ["dropped", hook("PreToolUse", COMMAND, { matcher: "(" }), HOOKS],
  ["works", "---\ndescription: Use when: asked\n---\n", SKILL],
  ["dropped", "No front matter\n", SKILL],
  ["dropped", "---\nname: s\n---\n", SKILL],
  ["dropped", '---\ndescription: "open\n---\n', SKILL],
  ["dropped", "\uFEFF---\ndescription: d\n---\n", SKILL],
];

const local = (entry) => ({ mcp: { a: { type: "local", command: ["true"], ...entry } } });
const nested = (entry) => ({ mcp: { servers: local(entry).mcp } });
const RULE = { action: "shell", resource: "*", effect: "ask" };
const skillsIn = (folder, ...rows) => rows.map((row) => [...row, `${folder}/skills/s/SKILL.md`]);
const [WHOLE, NAMELESS, UNDESCRIBED] = ["name: s\ndescription: d", "description: d", "name: s"].map(
  (fields) => `---\n${fields}\n---\nText\n`,
);

const OPENCODE = [
  ["works", { futureKey: 1, autoupdate: "notify", share: "disabled", tools: { write: false } }],
  ["works", { permission: { edit: "ask", bash: { "git *": "allow" } } }],
  ["works", { permission: "allow", agent: { a: { mode: "subagent" } }, command: { a: { template: "t" } } }],
  ["works", local({ environment: { A: "1" }, timeout: 5000 })],
  ["works", { username: "{file:opencode.json}" }],
  ["refused", { username: "{file:absent}" }],
  ["refused", { model: 3 }],
  ["refused", { share: "off" }],
  ["refused", { autoupdate: "false" }],
  ["refused", { instructions: "RULES.md" }],
  ["refused", { plugin: "a" }],
  ["refused", { tools: { write: "no" } }],
  ["refused", { compaction: { auto: "false" } }],
  ["refused", { permission: { bash: "yes" } }],
  ["refused", { agent: { a: { mode: "helper" } } }],
  ["refused", { command: { a: { description: "d" } } }],
  ["refused", { provider: { a: { models: ["m"] } } }],
  ["refused", { mcp: { a: { command: ["true"] } } }],
  ...[{ command: "true" }, { type: "stdio" }, { type: "remote" }, { environment: { PORT: 1 } }, { timeout: "5" }].map(
    (entry) => ["refused", local(entry)],
  ),
  ["refused", { model: 3 }, "opencode.jsonc"],
  ["dropped", local({ command: "true", enabled: true })],
  ["dropped", local({ env: { A: "1" } })],
  ["dropped", server({ command: "true" })],
  ["works", nested({ disabled: true })],
  ["works", { model: { providerID: "a", model: "b" } }],
  ["dropped", nested({ command: "true" })],
  ["refused", { permissions: [RULE] }],
  ["refused", { mcp: { timeout: 5 } }],
  ["refused", { model: 3 }, ".opencode/opencode.json"],
  ...skillsIn(".claude", ["works", WHOLE], ["dropped", NAMELESS], ["works", UNDESCRIBED], ["dropped", "Text"]),
];
const OPENCODE_2 = [
  ...[{}, { disabled: true }, { timeout: 5 }, { timeout: { startup: 5 } }].map((entry) => ["works", nested(entry)]),
  ["works", local({ enabled: false })],
  ["works", { mcp: { timeout: 5 }, model: { providerID: "a", model: "b" }, permissions: [RULE] }],
  ...[{ command: "true" }, { type: undefined }, { enabled: false }, { env: { A: "1" } }].map((entry) => [
    "dropped",
    nested(entry),
  ]),
  ["dropped", local({ disabled: true })],
  ["dropped", local({ type: undefined })],
  ["dropped", { mcp: { a: { enabled: false } } }],
  ["dropped", { model: "m" }],
  ["dropped", { share: "off" }],
  ["dropped", { permissions: { bash: "ask" } }],
  ["dropped", { permission: { bash: "yes" } }],
  ["dropped", { username: "{file:absent}" }],
];
const GEMINI_CLI = skillsIn(".agents", ["works", WHOLE], ["dropped", NAMELESS], ["dropped", UNDESCRIBED]);
const PI = [
  ...skillsIn(".agents", ["works", NAMELESS], ["dropped", UNDESCRIBED], ["dropped", "Text"]),
  ...skillsIn(".agents/skills/group", ["works", WHOLE], ["dropped", UNDESCRIBED]),
];

const casesOf = (agent, usualFile, rows) =>
  rows.map(([outcome, content, file = usualFile]) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return { agent, outcome, file, text };
  });

export const CLAUDE_CODE_CASES = casesOf("claude-code", ".claude/settings.json", CLAUDE_CODE);
export const CODEX_CASES = casesOf("codex", ".codex/config.toml", CODEX);
export const OPENCODE_CASES = casesOf("opencode", ".config/opencode/opencode.json", OPENCODE);
export const OPENCODE_2_CASES = casesOf("opencode", ".config/opencode/opencode.json", OPENCODE_2);
export const GEMINI_CLI_CASES = casesOf("gemini-cli", ".gemini/settings.json", GEMINI_CLI);
export const PI_CASES = casesOf("pi", ".pi/agent/settings.json", PI);
export const ALL_CASES = [CLAUDE_CODE_CASES, CODEX_CASES, OPENCODE_CASES, GEMINI_CLI_CASES, PI_CASES].flat();

/** Hooks whose approval Codex hashes in different ways. */
export const HOOKS_TO_APPROVE = {
  hooks: {
    ...hook("Stop", COMMAND, { matcher: "unused" }).hooks,
    ...hook("SessionEnd", { ...COMMAND, timeout: 50 }).hooks,
    ...hook("PreToolUse", { ...COMMAND, async: true, statusMessage: "é" }, { matcher: "Bash" }).hooks,
    ...hook("PostToolUse", { ...COMMAND, additionalContextLimit: 100, onFailure: "block" }).hooks,
  },
};

/** What a report of `check` says will happen. */
export function outcomeIn({ checks }) {
  const failed = checks.filter(({ status, layer }) => status === "fail" && !["binary", "auth"].includes(layer));
  const said = failed.map(({ detail, next }) => `${detail} ${next}`).join("\n");
  if (/will not start|no session starts/.test(said)) return "refused";
  if (said.includes("ignores the whole file")) return "voided";
  return failed.length > 0 ? "dropped" : "works";
}
