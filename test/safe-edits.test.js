// An edit of the user's settings never changes what the file means, or whose it is.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mend } from "../src/install/settings/mend/edits.ts";
import { envFor, filesUnder, fingerprint, json, put, run, tempDir } from "./support/cli.js";

const read = (file) => fs.readFileSync(file, "utf8");
const settingsOf = (home, text) => put(`${home}/.claude/settings.json`, text);
const mended = (text) => mend(text, { path: "settings.json", syntax: "json" }, undefined).text;
const GUARDED = {
  permissions: { allow: ["Read"], deny: ["Bash(rm:*)"] },
  env: { A: "1" },
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true" }] }] },
};
const closersIn = (text) => [...text.matchAll(/[}\]]/g)].map(({ index }) => index);
const withoutCloser = (text, at) => text.slice(0, at).trimEnd() + text.slice(at + 1);

describe("a lost brace or bracket", () => {
  test.each([2, 4, "\t"])("goes back where it was, in a file indented by %j", (indent) => {
    const whole = `${JSON.stringify(GUARDED, null, indent)}\n`;
    for (const at of closersIn(whole)) expect(mended(withoutCloser(whole, at))).toBe(whole);
  });

  test("is never put anywhere else, whatever the file and its layout", () => {
    const key = fc.constantFrom("a", "b", "c", "d");
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.nat(9), tie("object"), fc.array(tie("value"), { maxLength: 3 })),
      object: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    }));
    const layouts = fc.constantFrom(
      (data) => JSON.stringify(data),
      (data) => JSON.stringify(data, null, 2),
      (data) => JSON.stringify(data, null, 2).replace(/^ +/gm, ""),
      (data) => JSON.stringify(data, null, 2).replace(/^ +/gm, "  "),
      (data) => JSON.stringify(data, null, 2).replace(/\n {4,}/g, " "),
    );
    const keepsItsMeaning = (data, layOut, pick) => {
      const whole = layOut(data);
      const broken = withoutCloser(whole, closersIn(whole)[pick % closersIn(whole).length]);
      if (mended(broken) !== broken) expect(JSON.parse(mended(broken))).toEqual(data);
    };
    fc.assert(fc.property(object, layouts, fc.nat(), keepsItsMeaning), { seed: 1, numRuns: 3000 });
  });

  test.each(["", ","])("is left to the user where it stands at the end, with %j in its place", (comma) => {
    const text = `{\n  "env": {\n    "A": "1"${comma}\n  "permissions": {\n    "deny": [],\n  }\n  }\n}\n`;
    expect(mended(text)).toBe(text);
  });

  test("is left to the user where the file has a key twice, or ends in a comma", () => {
    for (const text of ['{\n  "a": 1,\n  "a": 2\n', '{\n  "a": 1,\n']) expect(mended(text)).toBe(text);
  });
});

describe.each([
  ["fix", ["fix", "--apply"], '{"env": {"DB_PASSWORD": "velvet-otter"},}'],
  ["hook install", ["hook", "install", "claude-code"], '{"env": {"DB_PASSWORD": "velvet-otter"}}'],
])("%s", (_, args, text) => {
  async function backupOf(home, env) {
    const { stdout } = await run(home, args, { env });
    return /\S+\.bak/.exec(stdout)[0].replace("~", home);
  }

  test("keeps a private backup, away from the file, and says where", async () => {
    const home = tempDir();
    const settings = settingsOf(home, text);
    const backup = await backupOf(home);
    expect(path.dirname(backup)).toBe(`${home}/.local/state/agent-doctor/backups`);
    expect([read(backup), fs.statSync(backup).mode & 0o777]).toEqual([text, 0o600]);
    expect(filesUnder(`${home}/.claude`)).toEqual([settings]);
  });

  test("puts no backup in a home folder that is a work tree", async () => {
    const home = tempDir();
    const settings = settingsOf(home, text);
    execFileSync("git", ["init", "-q"], { cwd: home, env: envFor(home) });
    expect(await backupOf(home)).toContain(`${home}.cache/`);
    expect(filesUnder(home).filter((file) => !file.includes("/.git/"))).toEqual([settings]);
  });

  test("puts no backup in a dotfiles folder that links lead to", async () => {
    const home = tempDir();
    const settings = put(`${home}/dotfiles/claude/settings.json`, text);
    fs.mkdirSync(`${home}/dotfiles/local`);
    for (const name of ["claude", "local"]) fs.symlinkSync(`${home}/dotfiles/${name}`, `${home}/.${name}`);
    expect(read(await backupOf(home))).toBe(text);
    expect(filesUnder(`${home}/dotfiles`)).toEqual([settings]);
  });

  test.each([
    ["read-only", (file) => fs.chmodSync(file, 0o444)],
    ["hard link", (file) => fs.linkSync(file, `${file}.other`)],
  ])("leaves a file alone, and says why: %s", async (cause, setUp) => {
    const home = tempDir();
    setUp(settingsOf(home, text));
    const before = fingerprint(home);
    const { stdout, stderr } = await run(home, args);
    expect(stdout + stderr).toContain(cause);
    expect(fingerprint(home)).toBe(before);
  });

  test.runIf(process.getuid?.() === 0)("keeps the file's owner, when root runs it", async () => {
    const home = tempDir();
    const settings = settingsOf(home, text);
    fs.chownSync(settings, 1234, 4321);
    await json(home, args);
    expect(read(settings)).not.toBe(text);
    expect(fs.statSync(settings)).toMatchObject({ uid: 1234, gid: 4321 });
  });
});

describe("the hook's entries", () => {
  const stopHooks = (file) => JSON.parse(read(file)).hooks.Stop.flatMap(({ hooks }) => hooks.map((one) => one.command));
  const withStopHook = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

  test.each([
    "./notify.sh; agent-doctor hook run claude-code",
    "agent-doctor hook run claude-code && ./notify.sh",
    "agent-doctor hook run claude-code | tee -a hook.log",
    "agent-doctor hook run claude-code >> hook.log",
    "XDG_CACHE_HOME=/fast agent-doctor hook run claude-code",
    "timeout 5 agent-doctor hook run claude-code",
    "./notify.sh\nagent-doctor hook run claude-code",
  ])("%j is the user's, so it is neither changed, doubled nor removed", async (command) => {
    const home = tempDir();
    const settings = settingsOf(home, withStopHook(command));
    expect((await json(home, ["hook", "install", "claude-code"])).next).toContain("was left as it is");
    expect(stopHooks(settings)).toEqual([command]);
    expect((await json(home, ["hook", "uninstall", "claude-code"])).next).toContain("Take the hook out of it");
    expect(read(settings)).toBe(withStopHook(command));
  });

  test.each([
    "agent-doctor hook run claude-code",
    "/usr/bin/node '/opt/my tools/dist/agent-doctor.js' hook run claude-code --steer",
  ])("%j is ours, and is brought up to date where it stands", async (command) => {
    const home = tempDir();
    const settings = settingsOf(home, withStopHook(command));
    await json(home, ["hook", "install", "claude-code"]);
    expect(stopHooks(settings)).toEqual([expect.stringContaining("hook run claude-code 2>/dev/null")]);
  });

  test("uninstall removes no file of the user's, though its backup went to a temporary folder", async () => {
    const home = tempDir();
    const settings = settingsOf(home, "{}\n");
    fs.mkdirSync(`${home}/.git`);
    const env = { XDG_CACHE_HOME: `${home}/.cache`, TMPDIR: tempDir() };
    expect((await json(home, ["hook", "install", "claude-code"], { env })).backup).toContain(env.TMPDIR);
    await json(home, ["hook", "uninstall", "claude-code"], { env });
    expect(read(settings)).toBe("{}\n");
  });

  test("uninstall keeps a layout that the user gave the file later", async () => {
    const home = tempDir();
    const settings = settingsOf(home, '{"model":"a","env":{"A":"1"}}');
    await json(home, ["hook", "install", "claude-code"]);
    const { env, hooks, model } = JSON.parse(read(settings));
    put(settings, `${JSON.stringify({ env, hooks, model }, null, "\t")}\n`);
    await json(home, ["hook", "uninstall", "claude-code"]);
    expect(read(settings)).toBe(`${JSON.stringify({ env, model }, null, "\t")}\n`);
  });

  test.each([
    ["the package", /dist\//],
    ["Node", /^\S+/],
  ])("when %s has moved, the agent gets no error, and the user is told at a stop", async (_, part) => {
    const home = tempDir();
    const { hooks } = JSON.parse(read((await json(home, ["hook", "install", "claude-code"])).path));
    const answer = ([group]) =>
      spawnSync(group.hooks[0].command.replace(part, "/gone/"), { shell: true, env: envFor(home), encoding: "utf8" });
    expect(answer(hooks.PostToolUse)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(answer(hooks.Stop)).toMatchObject({ status: 0, stderr: "" });
    expect(JSON.parse(answer(hooks.Stop).stdout).systemMessage).toContain("agent-doctor hook install claude-code");
  });
});
