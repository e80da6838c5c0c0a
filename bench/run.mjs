// Measures speed and memory as ratios within one run, and checks the answers against the planted truth.
// usage: npm run bench [-- --quick]      --quick leaves out the rows that need 7 GB of stores
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { assertPlantedTruth, BENCH_DIR, store } from "./stores.mjs";

const CCUSAGE_VERSION = "20.0.24";
const CACHE = join(BENCH_DIR, "cache");
const node = (...args) => [process.execPath, ...args];
const doctor = (...args) => node(resolve("dist/agent-doctor.js"), ...args);
const loop = (...paths) => node(resolve("bench/loop.mjs"), ...paths);
const clearCache = () => rmSync(CACHE, { recursive: true, force: true });

/** The environment is bare: some variables, such as NODE_EXTRA_CA_CERTS, slow Node's start and flatter a ratio. */
function run([program, ...args], home) {
  const started = performance.now();
  const env = { HOME: home, XDG_CACHE_HOME: CACHE };
  const { status, stdout, stderr } = spawnSync(program, args, { env, cwd: BENCH_DIR, maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  assert.equal(status, 0, String(stderr));
  return { ms, stdout: String(stdout), stderr: String(stderr) };
}

/** The best time of each command. They take turns, so that a busy moment does not fall on one alone. */
function race(rounds, home, commands, before = () => {}) {
  const best = commands.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, index) => {
      before();
      best[index] = Math.min(best[index], run(command, home).ms);
    });
  }
  return best;
}

function report(work, measured, target, unit, detail) {
  const figure = unit === "×" ? measured.toFixed(2) : measured.toFixed(0);
  const verdict = target === undefined ? "|" : `${target}${unit} | ${measured <= target ? "met" : "missed"}`;
  console.log(`| ${work} | ${figure}${unit} | ${verdict} | ${detail} |`);
}
const ratio = (work, ours, theirs, target) =>
  report(work, ours / theirs, target, "×", `${ours.toFixed(0)} / ${theirs.toFixed(0)} ms`);

function ccusage() {
  const folder = join(BENCH_DIR, "peer");
  const packages = join(folder, "node_modules/@ccusage");
  if (!existsSync(packages))
    execSync(`npm install --ignore-scripts --prefix "${folder}" ccusage@${CCUSAGE_VERSION}`, { stdio: "ignore" });
  const binary = join(packages, readdirSync(packages)[0], "bin/ccusage");
  chmodSync(binary, 0o755);
  return [binary, "session", "--offline", "--json"];
}

function checkAnswers(generated) {
  clearCache();
  for (const _ of ["cold", "warm"])
    assertPlantedTruth(generated, run(doctor("diagnose", "--all", "--json"), generated.home).stdout);
}

function peakMemory(work, generated) {
  clearCache();
  const [program, ...args] = doctor("diagnose", "--all", "--json");
  const { ms, stdout, stderr } = run(
    [program, "--import", resolve("bench/report-memory.mjs"), ...args],
    generated.home,
  );
  assertPlantedTruth(generated, stdout);
  const peaks = [...stderr.matchAll(/peak-rss-kb (\d+)/g)].map(([, kb]) => Number(kb));
  report(`peak memory, ${work}`, (Math.max(...peaks) * 1024) / 1e6, 400, " MB", `${ms.toFixed(0)} ms`);
  return ms;
}

function benchHistory(claude) {
  const { home } = claude;
  const all = doctor("diagnose", "--all");
  const floor = node(resolve("bench/floor.mjs"), home);
  const [cold, peer, plain, parsing] = race(5, home, [all, ccusage(), loop(home), floor], clearCache);
  ratio("cold `diagnose --all` / ccusage", cold, peer, 1);
  ratio("cold `diagnose --all` / the loop", cold, plain, 0.35);
  ratio("parsing alone, on two threads / ccusage", parsing, peer);
  checkAnswers(claude);
  const [warm, version, bare] = race(20, home, [all, doctor("--version"), node("-e", "0")]);
  ratio("warm `diagnose --all` / `node -e 0`", warm, bare, 6);
  ratio("`--version` / `node -e 0`", version, bare, 1.5);

  const log = join(home, ".claude/projects", claude.truth.errorLoops[0].file);
  const { size } = statSync(log);
  appendFileSync(log, '{"type":"last-prompt"}\n');
  const { reading } = JSON.parse(run(doctor("diagnose", "--all", "--json"), home).stdout);
  truncateSync(log, size);
  report("sessions read when one has grown", reading.read, 1, "", `${reading.cached} from the cache`);
  return cold;
}

function benchCodex(codex) {
  checkAnswers(codex);
  const [ours, plain] = race(3, codex.home, [doctor("diagnose", "--all"), loop(codex.home)], clearCache);
  ratio("cold `diagnose --all` on Codex / the loop", ours, plain, 0.35);
}

function benchSerf({ home }) {
  const logs = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  for (const [command, suffix] of [
    ["transcript", ".transcript.jsonl"],
    ["apilog", ".api.jsonl"],
  ]) {
    const log = logs.find((path) => path.endsWith(suffix));
    const id = log.slice(-suffix.length - 22, -suffix.length);
    const [ours, plain] = race(5, home, [doctor(command, id, "--health", "--state-dir", home), loop(log)]);
    ratio(`\`${command} --health\` on serf / the loop on that file`, ours, plain, 0.7);
  }
}

function benchScale(coldMs) {
  const large = store("claude", 10_000, 5000);
  const [located, bare] = race(20, large.home, [
    doctor("locate", large.truth.errorLoops[0].sessionId),
    node("-e", "0"),
  ]);
  ratio("`locate` among 10,000 / `node -e 0`", located, bare, 3);
  peakMemory("one 2 GB log", store("claude", 1, 2000));
  peakMemory("a 5 GB store", large);
  ratio(
    "ten times the sessions and bytes",
    race(2, large.home, [doctor("diagnose", "--all")], clearCache)[0],
    coldMs,
    11,
  );
}

const stores = [store("claude", 1000, 500), store("codex", 50, 500), store("serf", 1, 200)];
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}\n`);
console.log("| work | measured | at most | | detail |\n| --- | --- | --- | --- | --- |");
const coldMs = benchHistory(stores[0]);
benchCodex(stores[1]);
benchSerf(stores[2]);
if (!process.argv.includes("--quick")) benchScale(coldMs);

await import("./live.mjs");
await import("./growth.mjs");
