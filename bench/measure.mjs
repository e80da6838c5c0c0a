// What the benchmarks share: running a command, timing commands against each other, and printing a row.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { BENCH_DIR } from "./stores.mjs";

const CACHE = join(BENCH_DIR, "cache");
export const node = (...args) => [process.execPath, ...args];
export const doctor = (...args) => node(resolve("dist/agent-doctor.js"), ...args);
export const clearCache = () => rmSync(CACHE, { recursive: true, force: true });

/** The environment is bare: some variables, such as NODE_EXTRA_CA_CERTS, slow Node's start and flatter a ratio. */
export function run([program, ...args], home, input) {
  const started = performance.now();
  const env = { HOME: home, XDG_CACHE_HOME: CACHE, CODEBURN_CACHE_DIR: join(CACHE, "codeburn") };
  const { status, stdout, stderr } = spawnSync(program, args, { env, input, cwd: BENCH_DIR, maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  assert.equal(status, 0, String(stderr));
  return { ms, stdout: String(stdout), stderr: String(stderr) };
}

/** The best time of each command. They take turns, so that a busy moment does not fall on one alone. */
export function race(rounds, home, commands, before = () => {}) {
  const best = commands.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, index) => {
      before();
      best[index] = Math.min(best[index], run(command, home).ms);
    });
  }
  return best;
}

export function report(work, measured, target, unit, detail) {
  const figure = measured.toFixed(unit === "×" || unit === "%" ? 2 : 0);
  const verdict = target === undefined ? "|" : `${target}${unit} | ${measured <= target ? "met" : "missed"}`;
  console.log(`| ${work} | ${figure}${unit} | ${verdict} | ${detail} |`);
}
export const ratio = (work, ours, theirs, target) =>
  report(work, ours / theirs, target, "×", `${ours.toFixed(0)} / ${theirs.toFixed(0)} ms`);

export const printHeader = () =>
  console.log("\n| work | measured | at most | | detail |\n| --- | --- | --- | --- | --- |");
