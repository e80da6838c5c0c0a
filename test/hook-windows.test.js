import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { agentNamed } from "../src/agents/registry.ts";
import { isOnlyOwnHook, runsOwnHook, windowsHookLine } from "../src/install/own-hook/command.ts";
import { binPath, envFor, put, runProcess, tempDir } from "./support/cli.js";

const NODE = String.raw`C:\Program Files\nodejs\node.exe`;
const SCRIPT = String.raw`C:\Users\Zoë\npm\agent-doctor\dist\agent-doctor.js`;
const POWERSHELL = process.env.POWERSHELL ?? "pwsh";

/** The CLI in a process that takes itself for one on Windows. */
function onWindows(home, args) {
  const script = put(`${home}.cache/windows.cjs`, 'Object.defineProperty(process, "platform", { value: "win32" });');
  const { status, stdout, stderr } = runProcess(home, [...args, "--json"], {
    env: { NODE_OPTIONS: `--require ${script}` },
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test.each([
  ["codex", String.raw`C:\Program" "Files\nodejs\node.exe ${SCRIPT} hook run codex --steer`],
  ["claude-code", `C:/Program" "Files/nodejs/node.exe ${SCRIPT.replaceAll("\\", "/")} hook run claude-code --steer`],
])("the line for %s starts with no quote, and is known as ours", (agent, line) => {
  expect(windowsHookLine([NODE, SCRIPT], agentNamed(agent), true)).toBe(line);
  expect(isOnlyOwnHook(line)).toBe(true);
  expect([runsOwnHook(`${line}; notify`), isOnlyOwnHook(`${line}; notify`)]).toEqual([true, false]);
});

test.each([
  `'${NODE}' '${SCRIPT}' hook run codex`,
  `'${NODE}' '${SCRIPT}' hook run codex 2>/dev/null || true`,
  `& "${NODE}" "${SCRIPT}" hook run codex`,
  windowsHookLine([String.raw`C:\Program Files (x86)\(old)\node.exe`, SCRIPT], agentNamed("codex")),
])("%s is ours", (line) => expect(isOnlyOwnHook(line)).toBe(true));

test.each(["a$b", "a`b", "%a%"])("a path with %s is refused", (name) => {
  expect(() => windowsHookLine([`C:\\${name}\\node.exe`, SCRIPT], agentNamed("codex"))).toThrow(name);
});

describe.each([
  ["bash", ["-c"]],
  [POWERSHELL, ["-NoProfile", "-Command"]],
])("in %s", (shell, flags) => {
  test.skipIf(spawnSync(shell, ["--version"]).error)("the line runs the hook, whatever its paths hold", () => {
    const home = tempDir();
    const folder = `${home}/Program Files (x86)/O'Neil & Zoë; #1`;
    fs.mkdirSync(folder, { recursive: true });
    fs.symlinkSync(process.execPath, `${folder}/node`);
    fs.symlinkSync(path.dirname(binPath()), `${folder}/dist`);
    const line = windowsHookLine([`${folder}/node`, `${folder}/dist/agent-doctor.js`], agentNamed("codex"));
    const env = envFor(home, { PATH: process.env.PATH });
    execFileSync(shell, [...flags, line], { env, input: JSON.stringify({ hook_event_name: "Stop" }) });
    expect(fs.readdirSync(`${home}.cache/agent-doctor`)).toEqual(["hook-codex-worked"]);
  });
});

test("an earlier release's line is named by check, replaced by install, and taken out by uninstall", () => {
  const home = tempDir();
  const ours = [{ hooks: [{ type: "command", command: `'${NODE}' '${SCRIPT}' hook run codex` }] }];
  const file = put(`${home}/.codex/hooks.json`, JSON.stringify({ hooks: { Stop: ours, PostToolUse: ours } }));
  const said = () => JSON.stringify(onWindows(home, ["check", "codex"]));
  expect(said()).toContain("PowerShell cannot run its command");
  onWindows(home, ["hook", "install", "codex"]);
  const { Stop } = JSON.parse(fs.readFileSync(file, "utf8")).hooks;
  expect(Stop).toMatchObject([{ hooks: [{ command: expect.stringMatching(/^[^'"].* hook run codex$/) }] }]);
  expect(said()).toContain("is installed, but not approved");
  onWindows(home, ["hook", "uninstall", "codex"]);
  expect(fs.readFileSync(file, "utf8")).not.toContain("hook run");
});
