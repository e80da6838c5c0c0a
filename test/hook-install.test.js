import { execSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { envFor, filesUnder, fingerprint, json, put, run, tempDir } from "./support/cli.js";

const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "echo velvet-otter-parade" }] };
const SETTINGS = { description: "velvet-otter-parade", hooks: { Stop: [THEIRS], PostToolUse: [] } };
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
const rowOf = async (home, agent) =>
  (await json(home, ["check", agent])).runtimes[0].checks.find(({ detail }) =>
    detail.startsWith("agent-doctor's hook"),
  );

describe.each([
  ["claude-code", ".claude/settings.json", ["Stop", "PostToolUse", "PostToolUseFailure"]],
  ["codex", ".codex/hooks.json", ["Stop", "PostToolUse"]],
])("%s", (agent, name, events) => {
  test.each([
    ["on one line", JSON.stringify(SETTINGS)],
    ["with tabs", `${JSON.stringify(SETTINGS, null, "\t")}\n`],
    ["from Windows", `\uFEFF${JSON.stringify(SETTINGS, null, 4).replaceAll("\n", "\r\n")}`],
  ])("a file %s keeps all else, is edited once, and is restored", async (_, original) => {
    const home = tempDir();
    const file = put(`${home}/${name}`, original);
    const { diff, backup } = await json(home, ["hook", "install", agent]);
    expect(diff).toContain(`hook run ${agent}`);
    expect(diff).not.toContain("velvet");
    expect(fs.readFileSync(backup, "utf8")).toBe(original);
    const ours = { hooks: [{ type: "command", command: expect.stringContaining("hook run"), timeout: 10 }] };
    const hooks = { ...Object.fromEntries(events.map((event) => [event, [ours]])), Stop: [THEIRS, ours] };
    expect(read(file)).toEqual({ ...SETTINGS, hooks });

    const installed = fingerprint(home);
    expect(await json(home, ["hook", "install", agent])).toMatchObject({ diff: "", written: false });
    expect(fingerprint(home)).toBe(installed);
    expect((await json(home, ["hook", "install", agent, "--steer"])).diff).toContain("--steer");
    expect(read(file)).toEqual({ ...SETTINGS, hooks });
    await json(home, ["hook", "uninstall", agent]);
    expect(fs.readFileSync(file, "utf8")).toBe(original);
  });

  test("a file that it made is removed again, and its command runs without a PATH", async () => {
    const home = tempDir();
    expect((await run(home, ["hook", "install", agent, "--dry-run"])).stdout).toContain("Nothing has been written.");
    expect(filesUnder(home)).toEqual([]);
    const { path } = await json(home, ["hook", "install", agent]);
    const input = JSON.stringify({ hook_event_name: "Stop" });
    execSync(read(path).hooks.Stop[0].hooks[0].command, { env: envFor(home, { PATH: "" }), input });
    expect(fs.readdirSync(`${home}.cache/agent-doctor`)).toEqual([`hook-${agent}-worked`]);
    await json(home, ["hook", "uninstall", agent]);
    expect(filesUnder(home)).toEqual([]);
    expect((await rowOf(home, agent)).detail).toContain("is not installed");
  });

  test("what was added since stays, and with Codex keeps its approved position", async () => {
    const home = tempDir();
    const { path } = await json(home, ["hook", "install", agent]);
    const { hooks } = read(path);
    put(path, JSON.stringify({ hooks: { ...hooks, Stop: [...hooks.Stop, THEIRS] }, description: "new" }));
    await json(home, ["hook", "uninstall", agent]);
    const Stop = agent === "codex" ? [{ hooks: [] }, THEIRS] : [THEIRS];
    expect(read(path)).toEqual({ hooks: { Stop }, description: "new" });
  });

  test.each([
    ['{\n"a": 1,\n}', "line 2"],
    ['{"hooks": []}', "hooks is not an object"],
    ['{"hooks": {"Stop": {}}}', "hooks.Stop is not a list"],
    ['{"hooks": {"Stop": null}}', "hooks.Stop is not a list"],
    ['{"hooks": {}, "hooks": {}}', "a key twice"],
    [Buffer.from("\uFEFF{}", "utf16le"), "UTF-16"],
    [Buffer.from('{"a": "é"}', "latin1"), "not valid UTF-8"],
  ])("%s is left alone: %s", async (content, cause) => {
    const home = tempDir();
    const file = put(`${home}/${name}`, content);
    const before = fingerprint(home);
    const { status, stderr } = await run(home, ["hook", "install", agent]);
    expect([status, fingerprint(home)]).toEqual([1, before]);
    for (const words of [file, cause]) expect(stderr).toContain(words);
  });

  test("check notices that the program has moved", async () => {
    const home = tempDir();
    const { path } = await json(home, ["hook", "install", agent, "--steer"]);
    put(path, fs.readFileSync(path, "utf8").replaceAll("/dist/", "/gone/"));
    expect(await rowOf(home, agent)).toMatchObject({
      status: "warn",
      command: `agent-doctor hook install ${agent} --steer`,
    });
  });
});

test("Codex's approval is left to the user", async () => {
  const home = tempDir();
  expect((await run(home, ["hook", "install", "codex"])).stdout).toContain("does not run until you approve it");
  expect(filesUnder(home)).toEqual([`${home}/.codex/hooks.json`]);
  expect(await rowOf(home, "codex")).toMatchObject({ status: "warn", detail: expect.stringContaining("not approved") });
});

test("hooks that are switched off are said to be", async () => {
  const home = tempDir();
  put(`${home}/.claude/settings.json`, '{"disableAllHooks": true}');
  expect((await json(home, ["hook", "install", "claude-code"])).next).toContain("keep the hook from running");
  expect((await rowOf(home, "claude-code")).detail).toContain("switched off");
});

test("an agent without such hooks is named", async () => {
  expect(await run(tempDir(), ["hook", "install", "pi"])).toMatchObject({
    status: 2,
    stderr: "agent-doctor: there is no hook for pi, only for claude-code and codex\n",
  });
});
