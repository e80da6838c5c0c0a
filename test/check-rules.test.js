import sqlite from "node-sqlite3-wasm";
import { describe, expect, test } from "vitest";
import { reportOn } from "./support/check.js";
import { json, put, run, tempDir } from "./support/cli.js";
import { putProgram } from "./support/installs.js";
import { ALL_CASES, OPENCODE_2_CASES, outcomeIn } from "./support/settings-cases.js";

const STOP = { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } };
/** What Codex 0.177.3 gives as the hash of that hook. */
const STOP_HASH = "sha256:2ba34c7a02841fada06b868a093d041fd3d9de81883c789a321916b0aa118851";
const LOGIN = { ".claude/.credentials.json": { claudeAiOauth: { accessToken: "t" } } };
const trusting = (folder) => `[projects."${folder}"]\ntrust_level = "trusted"\n`;

test.each(ALL_CASES)("$agent, $outcome: $text", async ({ agent, file, text, outcome }) => {
  expect(outcomeIn(await reportOn(agent, { [file]: text }))).toBe(outcome);
});

describe("Codex", () => {
  test.each([
    ["", "never approved"],
    ['trusted_hash = "sha256:00"', "edited since"],
    [`trusted_hash = "${STOP_HASH}"`, '"activation":"enabled","trust":"trusted"'],
    [`trusted_hash = "${STOP_HASH}"\nenabled = false`, '"activation":"disabled"'],
  ])("a hook with the state %j", async (state, words) => {
    const config = `[hooks.state."HOME/.codex/hooks.json:stop:0:0"]\n${state}`;
    const { said } = await reportOn("codex", { ".codex/hooks.json": STOP, ".codex/config.toml": config });
    expect(said("hooks")).toContain(words);
  });

  test("a worktree's subfolder has the trust of its checkout, and the layers above it", async () => {
    const files = {
      ".codex/config.toml": `model = "mine"\n${trusting("HOME/repo")}`,
      "tree/.git": "gitdir: HOME/repo/.git/worktrees/tree\n",
      "tree/.codex/config.toml": 'model = "theirs"\nmodel_provider = "corp"',
    };
    const { said } = await reportOn("codex", files, { cwd: "tree/app" });
    expect(said("model")).toContain("theirs (from ~/tree/.codex/config.toml), which wins over ~/.codex/config.toml");
    expect(said("settings")).toContain("model_provider is ignored");
  });

  test("an untrusted project neither counts nor fails", async () => {
    const report = await reportOn("codex", { "p/.codex/config.toml": 'model = "m"\nsandbox_mode = 1' }, { cwd: "p" });
    expect([outcomeIn(report), report.said("model")]).toEqual(["works", expect.stringContaining("none selected")]);
  });

  test("a wrong value that a project replaces does no harm there", async () => {
    const files = {
      ".codex/config.toml": `sandbox_mode = "x"\n${trusting("HOME/p")}`,
      "p/.codex/config.toml": 'sandbox_mode = "read-only"',
    };
    const reports = [await reportOn("codex", files, { cwd: "p" }), await reportOn("codex", files)];
    expect(reports.map(outcomeIn)).toEqual(["works", "refused"]);
  });

  test("a retired value only warns an earlier version", async () => {
    const prepare = (home) => putProgram(`${home}/a/codex`, "echo 0.50.0");
    const report = await reportOn("codex", { ".codex/config.toml": 'approval_policy = "untrusted"' }, { prepare });
    expect([outcomeIn(report), report.said("settings")]).toEqual(["works", expect.stringContaining("0.177.3 refuses")]);
  });

  test("takes a key from .env, and none from OPENAI_API_KEY", async () => {
    const config = 'model_provider = "c"\n[model_providers.c]\nname = "c"\nenv_key = "C_KEY"';
    const withFile = await reportOn("codex", { ".codex/config.toml": config, ".codex/.env": "export C_KEY=k\r\n" });
    expect(withFile.said("auth")).toContain("c (from ~/.codex/.env)");
    const withVariable = await reportOn("codex", {}, { vars: { OPENAI_API_KEY: "k" } });
    expect(withVariable.said("auth")).toMatch(/"fail".*OPENAI_API_KEY is set, and is ignored/);
  });
});

describe("Claude Code", () => {
  const script = { hooks: { Stop: [{ hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/s.sh' }] }] } };
  const settings = (data) => ({ ".claude/settings.json": data });

  test.each([
    ["hooks", { ...settings(script), "s.sh": "" }, {}, "~/s.sh is not executable"],
    ["auth", settings({ apiKeyHelper: "~/key.sh" }), {}, "apiKeyHelper in ~/.claude/settings.json: ~/key.sh does not"],
    ["auth", LOGIN, { ANTHROPIC_API_KEY: "k" }, "ANTHROPIC_API_KEY overrides the subscription"],
    ["auth", { ...LOGIN, ...settings({ env: { ANTHROPIC_API_KEY: "" } }) }, { ANTHROPIC_API_KEY: "k" }, '"ok"'],
    ["settings", { ".claude/mcp.json": {} }, {}, "~/.claude/mcp.json is never read"],
    ["hooks", { ...settings(JSON.stringify(STOP).replace("true", "./s.sh")), "s.sh": "" }, {}, "is not executable"],
    ["auth", {}, { CLAUDE_CODE_USE_BEDROCK: "0" }, '"fail"'],
    ["settings", settings({ mcpServers: { a: {} } }), {}, "claude mcp add"],
    ["settings", { ".claude.json": '{"a', ".claude/backups/.claude.json.backup.1": {} }, {}, "restore the backup"],
    ["settings", { ".claude.json": { history: "x".repeat(11e6) } }, {}, "has grown to 11 MB"],
    [
      "mcp",
      { ".mcp.json": { mcpServers: { a: { command: "/no" } } }, ...settings({ disabledMcpjsonServers: ["a"] }) },
      {},
      '"status":"ok"',
    ],
  ])("%s, case %#", async (layer, files, vars, words) => {
    expect((await reportOn("claude-code", files, { vars })).said(layer)).toContain(words);
  });

  test("names an old copy that hides a newer one", async () => {
    const prepare = (home) => {
      putProgram(`${home}/a/claude`, "echo 2.9.0");
      putProgram(`${home}/b/claude`, "echo 2.10.0");
    };
    expect((await reportOn("claude-code", {}, { prepare })).first_failure.detail).toMatch(/2\.9\.0 runs, and is older/);
  });

  test("advises fix only where it would act", async () => {
    const advice = async (text) => (await reportOn("claude-code", settings(text))).said("settings");
    expect(await advice('{"a": 1,}')).toContain("agent-doctor fix");
    expect(await advice("// why\n{}")).not.toContain("agent-doctor fix");
  });

  test("--fail-on tells a warning from a failure", async () => {
    const home = tempDir();
    putProgram(`${home}/bin/claude`, "echo 2.1.358");
    put(`${home}/.claude/.credentials.json`, Object.values(LOGIN));
    const options = { env: { PATH: `${home}/bin`, ANTHROPIC_API_KEY: "k" } };
    const statuses = ["fail", "warn"].map(
      async (level) => (await run(home, ["check", "claude", "--fail-on", level], options)).status,
    );
    expect(await Promise.all(statuses)).toEqual([0, 3]);
    expect((await json(home, ["check", "claude"], options)).runtimes[0].first_failure).toBeNull();
  });
});

describe("a project's settings count only where it is trusted", () => {
  const [geminiRules, piRules] = [".gemini/trustedFolders.json", ".pi/agent/trust.json"];
  const projects = {
    "a/b/.gemini/settings.json": { model: { name: "theirs" } },
    "a/b/.pi/settings.json": { defaultModel: "theirs" },
  };
  test.each([
    ["gemini-cli", {}, false],
    ["gemini-cli", { [geminiRules]: { "HOME/a": "TRUST_FOLDER" } }, true],
    ["gemini-cli", { [geminiRules]: { "HOME/a/other": "TRUST_PARENT" } }, true],
    ["gemini-cli", { [geminiRules]: { "HOME/a": "TRUST_FOLDER", "HOME/a/b": "DO_NOT_TRUST" } }, false],
    ["gemini-cli", { ".gemini/settings.json": { security: { folderTrust: { enabled: false } } } }, true],
    ["pi", {}, false],
    ["pi", { [piRules]: { "HOME/a": true, "HOME/a/b": null } }, true],
    ["pi", { [piRules]: { "HOME/a": true, "HOME/a/b": false } }, false],
    ["pi", { ".pi/agent/settings.json": { defaultProjectTrust: "always" } }, true],
  ])("%s with %j", async (agent, files, trusted) => {
    const { said } = await reportOn(agent, { ...projects, ...files }, { cwd: "a/b" });
    expect([said("trust").includes("is trusted"), said("model").includes("theirs")]).toEqual([trusted, trusted]);
  });

  test("but Gemini CLI stops at one that does not parse", async () => {
    const { said } = await reportOn("gemini-cli", { "a/.gemini/settings.json": "{" }, { cwd: "a" });
    expect(said("settings")).toContain('"status":"fail"');
  });
});

test("Gemini CLI's key may be in the nearest .env", async () => {
  const { said } = await reportOn("gemini-cli", { "a/.env": "export GEMINI_API_KEY=k" }, { cwd: "a/b" });
  expect(said("auth")).toContain("gemini (from ~/a/.env)");
});

test("opencode reads from the checkout's root down, and a server's program must exist", async () => {
  const files = {
    "opencode.json": { model: 3 },
    "a/.git/HEAD": "",
    "a/opencode.json": { model: "p/root", mcp: { m: { type: "local", command: ["/no/such/server", "-v"] } } },
  };
  const { said } = await reportOn("opencode", files, { cwd: "a/b" });
  expect(said("settings")).not.toContain("fail");
  expect(said("model")).toContain("p/root (from ~/a/opencode.json)");
  expect(said("mcp")).toContain("/no/such/server does not exist");
});

const withVersion = (program, version) => (home) => putProgram(`${home}/a/${program}`, `echo ${version}`);

describe("Muse Code", () => {
  const SETTINGS = ".config/muse/settings.json";

  test.each([
    ["refused", {}],
    ["dropped", { schema_version: 1, mcpServers: {}, mcp_servers: {} }],
    ["dropped", { schema_version: 1, managed_hooks_path: "absent.json" }],
    ["dropped", { schema_version: 1, hooks: { PreLlmCall: STOP.hooks.Stop } }],
    [
      "works",
      { schema_version: 1, hooks: { PreLLMCall: [{ hooks: [{ type: "command", command: "true", onFailure: {} }] }] } },
    ],
  ])("%s: %j", async (outcome, settings) => {
    expect(outcomeIn(await reportOn("muse", { [SETTINGS]: settings }))).toBe(outcome);
  });

  test("has the hooks of managed_hooks_path, and the skills of other agents", async () => {
    const { said } = await reportOn("muse", {
      [SETTINGS]: { schema_version: 1, managed_hooks_path: "more/hooks.json" },
      ".config/muse/more/hooks.json": STOP,
      ".codex/skills/s/SKILL.md": "Text",
    });
    expect(said("hooks")).toContain("~/.config/muse/more/hooks.json");
    expect(said("skills")).toContain("~/.codex/skills/s/SKILL.md");
  });

  test("may be signed in through the Keychain on macOS", async () => {
    expect((await reportOn("muse", {}, { platform: "darwin" })).said("auth")).toContain(
      "not inspected: the macOS Keychain",
    );
  });
});

describe("the versions and sources of opencode", () => {
  test.each(OPENCODE_2_CASES)("version 2, $outcome: $text", async ({ file, text, outcome }) => {
    const prepare = withVersion("opencode", "opencode v2.2.5");
    expect(outcomeIn(await reportOn("opencode", { [file]: text }, { prepare }))).toBe(outcome);
  });

  test("version 2 is known by its database, which holds its credentials", async () => {
    const prepare = (home) => {
      const database = new sqlite.Database(`${home}/.local/share/opencode/opencode.db`);
      database.exec("CREATE TABLE session_v2 (id)");
      database.close();
    };
    const files = { ".local/share/opencode/auth.json": { stale: {} }, "opencode.json": { share: "off" } };
    const { said } = await reportOn("opencode", files, { prepare });
    expect(said("auth")).toContain("none in files or variables; not inspected: ~/.local/share/opencode/opencode.db");
    expect(said("settings")).toContain("so it is skipped");
  });

  test.each([
    ["refused", {}, { OPENCODE_CONFIG_CONTENT: '{"model": 3}' }],
    ["works", {}, { OPENCODE_CONFIG_CONTENT: '{"model": "a/b"}' }],
    ["refused", { ".opencode/opencode.json": { model: 3 }, "repo/.git/HEAD": "" }, {}],
    ["works", { "repo/opencode.json": { model: 3 } }, { OPENCODE_DISABLE_PROJECT_CONFIG: "true" }],
  ])("%s: %j with %j", async (outcome, files, vars) => {
    expect(outcomeIn(await reportOn("opencode", files, { vars, cwd: "repo" }))).toBe(outcome);
  });
});

describe("the selections and switches of Gemini CLI", () => {
  const SETTINGS = ".gemini/settings.json";

  test.each([
    ["vertex-ai", { GEMINI_API_KEY: "k" }, "fail"],
    ["vertex-ai", { GOOGLE_CLOUD_PROJECT: "p" }, "fail"],
    ["vertex-ai", { GOOGLE_CLOUD_PROJECT: "p", GOOGLE_CLOUD_LOCATION: "l" }, "info"],
    ["vertex-ai", { GOOGLE_API_KEY: "k" }, "ok"],
    ["oauth-personal", { GEMINI_API_KEY: "k" }, "info"],
    ["gemini-api-key", { GEMINI_API_KEY: "k" }, "ok"],
    [undefined, { GOOGLE_GENAI_USE_VERTEXAI: "true", GEMINI_API_KEY: "k" }, "fail"],
  ])("%s with %j: %s", async (selectedType, vars, status) => {
    const report = await reportOn("gemini-cli", { [SETTINGS]: { security: { auth: { selectedType } } } }, { vars });
    expect(report.statuses("auth")[0]).toBe(status);
  });

  test("a .env file may select the method", async () => {
    const files = { ".env": "GOOGLE_GENAI_USE_VERTEXAI=true\nGEMINI_API_KEY=k\n" };
    expect((await reportOn("gemini-cli", files)).statuses("auth")[0]).toBe("fail");
  });

  test("the method gemini-api-key without a key warns", async () => {
    const { said } = await reportOn("gemini-cli", {
      [SETTINGS]: { security: { auth: { selectedType: "gemini-api-key" } } },
    });
    expect(said("auth")).toMatch(/"warn".*GEMINI_API_KEY.*keychain/);
  });

  const hook = { hooks: { AfterAgent: [{ hooks: [{ type: "command", name: "n", command: "true" }] }] } };
  const server = { mcpServers: { Db: { command: "true" } } };
  const extension = (...overrides) => ({
    ".gemini/extensions/e/gemini-extension.json": {},
    ".gemini/extensions/extension-enablement.json": { e: { overrides } },
  });
  test.each([
    ["hooks", "disabled", { [SETTINGS]: { ...hook, hooksConfig: { enabled: false } } }],
    ["hooks", "disabled", { [SETTINGS]: { ...hook, hooksConfig: { disabled: ["n"] } } }],
    ["hooks", "enabled", { [SETTINGS]: { ...hook, hooksConfig: { disabled: ["true"] } } }],
    ["mcp", "disabled", { [SETTINGS]: { ...server, mcp: { excluded: ["Db"] } } }],
    ["mcp", "disabled", { [SETTINGS]: { ...server, mcp: { allowed: ["other"] } } }],
    ["mcp", "enabled", { [SETTINGS]: { ...server, mcp: { allowed: ["Db"] } } }],
    ["mcp", "disabled", { [SETTINGS]: server, ".gemini/mcp-server-enablement.json": { db: { enabled: false } } }],
    ["plugins", "disabled", extension("!HOME/*")],
    ["plugins", "enabled", extension("!HOME/*", "HOME/repo/*")],
    ["plugins", "enabled", extension("!HOME/other/*")],
  ])("%s: %s with %j", async (layer, activation, files) => {
    expect((await reportOn("gemini-cli", files, { cwd: "repo" })).said(layer)).toContain(
      `"activation":"${activation}"`,
    );
  });
});

test.each([
  ["2.1.358", "info"],
  ["2.1.200", "ok"],
])("in Claude Code %s, the trust of a repository inside a trusted folder is %s", async (version, status) => {
  const files = { ".claude.json": { projects: { HOME: { hasTrustDialogAccepted: true } } }, "repo/.git/HEAD": "" };
  const report = await reportOn("claude-code", files, { cwd: "repo", prepare: withVersion("claude", version) });
  expect(report.statuses("trust")).toEqual([status]);
});

test("with both of Muse Code's keys for servers, none is loaded", async () => {
  const settings = { schema_version: 1, mcp_servers: { a: { command: "true" } }, mcpServers: {} };
  expect((await reportOn("muse", { ".config/muse/settings.json": settings })).statuses("mcp")).toEqual(["fail"]);
});
