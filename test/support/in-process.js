import fs from "node:fs";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";
import { optimiseLate } from "../../src/facts/tuning.ts";

// Each run starts cold, so most of what V8 would optimise is thrown away.
optimiseLate();

const BUNDLE = fileURLToPath(new URL("../../dist/program.js", import.meta.url));

let setUpBundle;
let lastRun = Promise.resolve();

/** The bundle is compiled once, and set up anew for each run, so that no run remembers anything of another. */
function freshProgram() {
  setUpBundle ??= runInThisContext(fs.readFileSync(BUNDLE, "latin1"), { filename: BUNDLE });
  const bundle = { exports: {} };
  setUpBundle(bundle, createRequire(BUNDLE), BUNDLE);
  return bundle.exports;
}

/** Node itself reads the home, the temporary folder and the time zone from the real variables. */
function enter({ env, cwd }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(env))
    if (value !== undefined && value !== process.env[name]) process.env[name] = value;
}

async function runAlone(args, { bin = "agent-doctor", ...place }) {
  const chunks = { stdout: [], stderr: [] };
  const collect = (name) => (data) => chunks[name].push(Buffer.from(data));
  const output = { stdout: collect("stdout"), stderr: collect("stderr") };
  const text = (name) => Buffer.concat(chunks[name]).toString();
  const outside = { env: { ...process.env }, cwd: process.cwd() };
  enter(place);
  try {
    const { runDoctor, runSerfDoctor } = freshProgram();
    const era = bin.replace("-doctor", "");
    const words = args.map(String);
    const status = await (era === "agent" ? runDoctor(words, output) : runSerfDoctor(era, words, output));
    return { status, stdout: text("stdout"), stderr: text("stderr") };
  } finally {
    enter(outside);
    await setImmediate(); // A command that wrote a file lets go of the signals after this.
  }
}

/** Runs take turns, since a process has one environment and one working folder. */
export function runInProcess(args, options) {
  const result = lastRun.then(() => runAlone(args, options));
  lastRun = Promise.allSettled([result]);
  return result;
}
