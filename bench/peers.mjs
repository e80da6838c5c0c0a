// The other programs that the benchmark runs. Each is installed under BENCH_DIR when it is first needed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { BENCH_DIR, MissingInput } from "./stores.mjs";

/** The `node_modules` that holds this version of a package. */
export function installed(name, version) {
  const folder = join(BENCH_DIR, "peers", `${name}-${version}`);
  const args = ["install", "--ignore-scripts", "--prefix", folder, `${name}@${version}`];
  if (!fs.existsSync(join(folder, "node_modules", name))) execFileSync("npm", args, { stdio: "ignore" });
  return join(folder, "node_modules");
}

/** `report` is `session` or `daily`. Its native program is run directly, without its launcher in Node. */
export function ccusage(report = "session") {
  const packages = join(installed("ccusage", "20.0.24"), "@ccusage");
  const binary = join(packages, fs.readdirSync(packages)[0], "bin/ccusage");
  fs.chmodSync(binary, 0o755);
  return [binary, report, "--offline", "--json"];
}

function node22() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const prefix = join(BENCH_DIR, "peers", "node-22");
  const program = process.env.BENCH_NODE_22 ?? join(prefix, "bin/node");
  if (!fs.existsSync(program))
    spawnSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", "nodejs=22"]);
  if (!fs.existsSync(program)) throw new MissingInput("codeburn needs Node 22; set BENCH_NODE_22 to one.");
  return program;
}

/** Without `fetch` it takes its bundled prices. Its longest period is widened from six months, to cover every session. */
export function codeburnOptimize() {
  const dist = join(installed("codeburn", "0.9.15"), "codeburn/dist");
  const source = fs
    .readFileSync(join(dist, "main.js"), "utf8")
    .replace("ALL_TIME_MONTHS = 6;", "ALL_TIME_MONTHS = 600;");
  assert.ok(source.includes("ALL_TIME_MONTHS = 600;"));
  fs.writeFileSync(join(dist, "main.js"), source);
  return [node22(), "--no-experimental-fetch", join(dist, "cli.js"), "optimize", "--period", "all", "--format", "json"];
}
