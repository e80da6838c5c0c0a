import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { reportOn } from "./support/check.js";
import { homeWith, json, put, run, runProcess, tempDir } from "./support/cli.js";
import { installOf, putProgram } from "./support/installs.js";

const reportOf = async ({ home, options }, name, ...more) =>
  (await json(home, ["check", name, ...more], options)).runtimes[0];
const layerOf = (report, layer) => report.checks.filter((check) => check.layer === layer);
const command = { type: "command", command: "true" };

describe("check", () => {
  test("says that nothing is installed in an empty home", async () => {
    expect((await run(tempDir(), ["check"])).stdout).toMatch(/^No binary and no files: Claude Code, Codex/);
  });

  test("lists every copy on PATH, and gives up on one that hangs", async () => {
    const install = installOf("muse");
    const hung = putProgram(`${install.home}.old/muse`, "sleep 600");
    install.options.env.PATH = `${path.dirname(hung)}:${install.options.env.PATH}`;
    const report = await reportOf(install, "muse", "--timeout-ms", "1000");
    expect(layerOf(report, "binary").map((check) => check.path)).toEqual([hung, `${install.bin}/muse`]);
    expect(report.first_failure).toMatchObject({ layer: "binary", detail: expect.stringContaining("no answer") });
  });

  test("keeps discovery, activation, trust and validation apart", async () => {
    const install = installOf("muse");
    const project = path.join(install.home, "shop");
    put(`${install.home}/.config/muse/trust.json`, [{ projects: { [install.home]: { decision: "trusted" } } }]);
    put(install.settings, [
      {
        mcpServers: [
          { id: "off", enabled: false },
          { id: "web", url: `\${DOCS_URL}` },
        ],
      },
    ]);
    const hooks = { pre_tool_use: [{ hooks: [command] }], Stop: [{ hooks: [{ ...command, name: "x" }, command] }] };
    put(`${project}/.muse/hooks.json`, [{ hooks }]);
    const report = await reportOf(install, "muse", "--workspace", project);
    expect(layerOf(report, "hooks")[0].items.map(({ trust, validation }) => [trust, validation])).toEqual([
      ["untrusted", "not loaded: its event must be spelled PreToolUse"],
      ["untrusted", expect.stringContaining("a key other than")],
      ["untrusted", "ok"],
    ]);
    expect(layerOf(report, "mcp")[0].items).toMatchObject([
      { name: "off", activation: "disabled" },
      { name: "web", trust: "trusted", validation: "it needs DOCS_URL, which is not set" },
    ]);
  });

  test("reports a hook's missing program and its recorded failures", async () => {
    const [summary] = layerOf(await reportOf({ home: homeWith("claude-code/hook-failed") }, "claude"), "hooks");
    expect(summary.items).toMatchObject([
      { validation: "/home/dev/bin/format-file does not exist", runtime_errors: 2 },
    ]);
  });

  test("gives no zero for failures that the agent does not log", async () => {
    expect(layerOf(await reportOf(installOf("codex"), "codex"), "hooks")[0].items[0].runtime_errors).toBeNull();
  });

  test.each([
    ['model_provider = "Gateway"\n[model_providers.gateway]\nname = "g"', "model", "the provider Gateway"],
    ['openai_base_url = "gateway.example"', "model", "not an http or https address"],
    ['model_provider = "g"\n[model_providers.g]\nname = "g"\nenv_key = "G_KEY"', "auth", "needs G_KEY"],
  ])("names the layer that %j breaks", async (config, layer, words) => {
    const install = installOf("codex");
    put(install.settings, config);
    expect((await reportOf(install, "codex")).first_failure).toMatchObject({
      layer,
      detail: expect.stringContaining(words),
    });
  });

  test("attributes another agent's variables to it", async () => {
    const { home, options } = installOf("muse");
    const { stdout } = await run(home, ["check", "muse"], { env: { ...options.env, CODEX_HOME: "/elsewhere" } });
    expect(stdout).toContain("Codex's, not Muse Code's: CODEX_HOME");
    expect(stdout).not.toContain("/elsewhere");
  });

  test("does not wait on a FIFO in place of the settings", async () => {
    const install = installOf("muse");
    fs.rmSync(install.settings);
    execFileSync("mkfifo", [install.settings]);
    const report = await reportOf(install, "muse");
    expect(report.first_failure.detail).toContain("not a regular file");
    expect(layerOf(report, "model")[0].detail).toMatch(/^unknown/);
  });
});

describe("fix", () => {
  function museWith(text) {
    const home = tempDir();
    return { home, settings: put(`${home}/.config/muse/settings.json`, text) };
  }

  test.each([
    ['{\r\n  "a": ",]"\r\n  "b": [1,],\r\n}', '{\r\n  "a": ",]",\r\n  "b": [1]\r\n}'],
    ['{\n  "a": {}\n', '{\n  "a": {}\n}\n'],
    [Buffer.from('\uFEFF{"a": 1}', "utf16le"), '{"a": 1}'],
    [
      '{"hooks": {"stop": [{"command": "x"}]}}',
      '{"hooks": {"Stop": [{ "hooks": [{"type": "command","command": "x"}] }]}}',
    ],
  ])("mends %j", async (before, after) => {
    const { home, settings } = museWith(before);
    expect((await json(home, ["fix", "--apply"])).manual).toMatchObject([{ cause: "schema_version is missing" }]);
    expect(fs.readFileSync(settings, "utf8")).toBe(after);
  });

  test.each(['{\n  // why\n  "a": 1,\n}', '{"a": {"b": [1', "[]"])("leaves %j to a person", async (text) => {
    const { home, settings } = museWith(text);
    expect(await json(home, ["fix", "--apply"])).toMatchObject({ applied: false, manual: [{ path: settings }] });
    expect(fs.readFileSync(settings, "utf8")).toBe(text);
  });

  test("shows the diff, and refuses to apply it once the file has changed", async () => {
    const { home, settings } = museWith('{\n  "model": "a",\n}\n');
    const { fixes, plan } = await json(home, ["fix"]);
    expect(fixes[0].diff).toContain('@@ -2,1 +2,1 @@\n-  "model": "a",\n+  "model": "a"');
    put(settings, '{"model": "b",}');
    expect(await run(home, ["fix", "--apply", "--expect", plan])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("changed since"),
    });
    expect(fs.readFileSync(settings, "utf8")).toBe('{"model": "b",}');
  });

  test("writes through a symbolic link", async () => {
    const { home, settings } = museWith("");
    const target = put(`${home}/dotfiles/muse.json`, '{"a": 1,}');
    fs.rmSync(settings);
    fs.symlinkSync(target, settings);
    await json(home, ["fix", "--apply"]);
    expect([fs.readlinkSync(settings), fs.readFileSync(target, "utf8")]).toEqual([target, '{"a": 1}']);
  });
});

describe("isolate", () => {
  test("passes on the exit status and kept variables, and removes its profile", () => {
    const script = 'echo "$HOME $CODEX_API_KEY $CODEX_HOME"; exit 7';
    const env = { CODEX_API_KEY: "kept", CODEX_HOME: "/real" };
    const { status, stdout } = runProcess(
      tempDir(),
      ["isolate", "codex", "--keep-env", "CODEX_API_KEY", "--", "sh", "-c", script],
      { env },
    );
    const [profile, ...variables] = stdout.trim().split(" ");
    expect([status, variables, fs.existsSync(profile)]).toEqual([7, ["kept"], false]);
  });

  test("names a command that does not exist", () => {
    expect(runProcess(tempDir(), ["isolate", "muse", "--", "no-such-program"]).stderr).toContain(
      "cannot run no-such-program",
    );
  });
});

test("a layer is said only once to be unknown", async () => {
  const { checks } = await reportOn("claude-code", { ".claude/settings.json": "{" });
  expect(checks.filter(({ layer }) => layer === "hooks")).toMatchObject([
    { detail: expect.stringContaining("unknown") },
  ]);
});
