import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { runInProcess } from "./in-process.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const FIXTURES = path.join(ROOT, "test/fixtures");
const DAY_MS = 86_400_000;

export const binPath = (name = "agent-doctor") => path.join(ROOT, "dist", `${name}.js`);

/** An empty folder that is removed when the test ends. */
export function tempDir() {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-doctor-test-")));
  onTestFinished(() => fs.rmSync(parent, { recursive: true, force: true }));
  fs.mkdirSync(path.join(parent, "home"));
  return path.join(parent, "home");
}

export const filesUnder = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.lstatSync(file).isFile())
    .sort();

/** A temporary HOME that holds these scenarios, such as "codex/ok-fork", last changed a day ago. */
export function homeWith(...scenarios) {
  const home = tempDir();
  for (const scenario of scenarios) fs.cpSync(path.join(FIXTURES, scenario, "home"), home, { recursive: true });
  const yesterday = new Date(Date.now() - DAY_MS);
  for (const file of filesUnder(home)) fs.utimesSync(file, yesterday, yesterday);
  return home;
}

export const truthOf = (scenario) => JSON.parse(fs.readFileSync(path.join(FIXTURES, scenario, "truth.json"), "utf8"));

/** Writes a file and its folders. An array is written as JSON lines. */
export function put(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(
    file,
    Array.isArray(content) ? content.map((line) => `${JSON.stringify(line)}\n`).join("") : content,
  );
  return file;
}

/** The whole environment of a run: nothing of the real user's. The cache sits beside the home, not in it. */
export const envFor = (home, more = {}) => ({
  HOME: home,
  USERPROFILE: home,
  PATH: "/usr/bin:/bin",
  TZ: "UTC",
  XDG_CACHE_HOME: `${home}.cache`,
  ...more,
});

/** Runs the built CLI as a process of its own: for a test of signals, streams, limits or start-up. */
export function runProcess(home, args, { bin, env, cwd = home, input } = {}) {
  const options = { cwd, env: envFor(home, env), input, encoding: "utf8", timeout: 50_000, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [binPath(bin), ...args], options);
  return { status, stdout, stderr };
}

/** Runs the built CLI in this process. A command that reads standard input must be given `input`, and gets a process. */
export async function run(home, args, options = {}) {
  const { bin, env, cwd = home, input } = options;
  if (input !== undefined) return runProcess(home, args, options);
  return runInProcess(args, { bin, cwd, env: envFor(home, env) });
}

/** Runs a command that must succeed, with `--json`, and parses its answer. */
export async function json(home, args, options) {
  const { status, stdout, stderr } = await run(home, [...args, "--json"], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Changes if any name or byte under the folder does. */
export function fingerprint(dir) {
  const hash = createHash("sha256").update(fs.readdirSync(dir, { recursive: true }).sort().join("\n"));
  for (const file of filesUnder(dir)) hash.update(fs.readFileSync(file));
  return hash.digest("hex");
}
