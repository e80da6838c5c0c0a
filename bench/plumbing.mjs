// Hand-written plumbing stays only while it is worth a tenth on real sessions. Each piece is measured against a build
// in which the usual way takes its place.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { clearCache, doctor, node, race, ratio, run } from "./measure.mjs";
import { installed } from "./peers.mjs";
import { BENCH_DIR } from "./stores.mjs";

const SOURCES = ["src", "wasm", "scripts", "runbooks", "examples", "package.json", "tsconfig.json"];

const USUAL_WAYS = {
  "the skimmer / `JSON.parse`": () => ({
    "src/io/skim.ts": `
      export const NO_LINES = { values: [], ends: [] };
      export const skimmableBuffer = (bytes) => Buffer.allocUnsafe(bytes);
      export const skimLines = () => NO_LINES;`,
  }),
  "our pool / tinypool": () => ({
    "src/cli/bin/worker.ts": `
      import { loadProgram } from "./launch.js";
      export const run = loadProgram().program.runWorker;`,
    "src/program.ts": `
      export const runDoctor = async (argv) => (await import("./cli/main.js")).main(argv);
      export async function runWorker({ task, settings }) {
        globalThis.isTuned ??= (await import("./facts/tuning.js")).optimiseLate() ?? true;
        return (await import("./facts/run-task.js")).runTask(task, settings);
      }`,
    "src/facts/pool.ts": `
      import { createRequire } from "node:module";
      import { availableParallelism } from "node:os";
      import { runTask } from "./run-task.js";
      import { packageFile } from "../io/package-files.js";
      const { Tinypool } = createRequire(import.meta.url)(${JSON.stringify(join(installed("tinypool", "2.2.0"), "tinypool/dist/index.js"))});
      export async function runTasks(given, settings) {
        if (given[0].listener) return new Map([[given[0].session, await runTask(given[0], settings)]]);
        const threads = availableParallelism();
        const options = { minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: 2 };
        const pool = new Tinypool({ filename: packageFile("dist", "worker.js"), ...options });
        const tasks = given.toSorted((a, b) => b.session.bytes - a.session.bytes);
        const results = await Promise.all(tasks.map(async (task) => [task.session, await pool.run({ task, settings }, { name: "run" })]));
        await pool.destroy();
        return new Map(results);
      }`,
  }),
};

/** Builds a copy of the project with these files replaced, and gives the path of its command line. */
function buildWith(files) {
  const folder = join(BENCH_DIR, "variant");
  fs.rmSync(folder, { recursive: true, force: true });
  for (const name of SOURCES) fs.cpSync(name, join(folder, name), { recursive: true });
  fs.symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  for (const [name, source] of Object.entries(files)) fs.writeFileSync(join(folder, name), source);
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: folder });
  return join(folder, "dist/agent-doctor.js");
}

export function benchPlumbing(home) {
  for (const [piece, files] of Object.entries(USUAL_WAYS)) {
    const usual = buildWith(files());
    for (const [command, rounds] of [
      ["usage", 11],
      ["diagnose", 3],
    ]) {
      const both = [doctor(command, "--all"), node(usual, command, "--all")];
      assert.equal(run(both[1], home).stdout, run(both[0], home).stdout);
      const [ours, theirs] = race(rounds, home, both, clearCache);
      ratio(
        `cold \`${command} --all\` on real sessions: ${piece}`,
        ours,
        theirs,
        command === "usage" ? 0.9 : undefined,
      );
    }
  }
}
