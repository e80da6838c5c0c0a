// The generated stores, kept between runs, and the check of a diagnosis against what was planted in them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { brotliDecompressSync } from "node:zlib";

export const BENCH_DIR = process.env.BENCH_DIR ?? join(tmpdir(), "agent-doctor-bench");
const GENERATORS = process.env.BENCH_GENERATORS ?? "../shared/tools";

/** A generator or a corpus of the conformance suite, which is not part of a clone. */
export class MissingInput extends Error {}

/** The suite's real sessions, laid out as the agents keep them. */
export function realHome() {
  const home = join(BENCH_DIR, "real");
  const corpus = resolve(GENERATORS, "../corpus/real");
  if (existsSync(`${home}.done`)) return home;
  if (!existsSync(corpus)) throw new MissingInput(`${corpus} is missing; it lies beside BENCH_GENERATORS.`);
  for (const { name, agent, file } of JSON.parse(readFileSync(join(corpus, "labels.json"), "utf8"))) {
    const folder = join(
      home,
      agent === "codex" ? ".codex/sessions/2026/01/01" : `.claude/projects/-${name.split("--")[0]}`,
    );
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, file), brotliDecompressSync(readFileSync(join(corpus, "logs", `${name}.jsonl.br`))));
  }
  writeFileSync(`${home}.done`, "");
  return home;
}

export function store(agent, sessions, mb) {
  const home = join(BENCH_DIR, `${agent}-${sessions}-${mb}`);
  const truthFile = `${home}.json`;
  if (!existsSync(truthFile)) {
    const generator = resolve(agent === "codex" ? "bench" : GENERATORS, `make-${agent}-store.mjs`);
    if (!existsSync(generator)) throw new MissingInput(`${generator} is missing; set BENCH_GENERATORS to its folder.`);
    console.error(`Writing ${home}…`);
    rmSync(home, { recursive: true, force: true });
    mkdirSync(home, { recursive: true });
    const args = [generator, home, "--sessions", String(sessions), "--mb", String(mb)];
    writeFileSync(truthFile, execFileSync(process.execPath, args, { maxBuffer: 2 ** 28 }));
  }
  return { home, truth: JSON.parse(readFileSync(truthFile, "utf8")) };
}

export function assertPlantedTruth({ truth }, output) {
  const { findings, sessions, totals } = JSON.parse(output);
  const { input, output: written, cacheRead, cacheCreation = 0 } = truth.tokens;
  assert.deepEqual(totals.tokens, { input, output: written, cache_read: cacheRead, cache_write: cacheCreation });
  const calls = sessions.flatMap((session) => Object.values(session.tool_calls));
  assert.equal(
    calls.reduce((sum, count) => sum + count, 0),
    truth.toolCalls,
  );
  assert.equal(
    sessions.reduce((sum, session) => sum + session.tool_errors, 0),
    truth.toolErrors,
  );
  // The generators draw their stray failures from a few messages, so those do recur.
  const planted = findings.filter(({ category }) => category !== "recurring_error");
  assert.deepEqual(
    planted.filter(({ category }) => category !== "error_loop"),
    [],
  );
  const found = planted.flatMap(({ evidence }) => evidence.sessionRefs.map((ref) => ref.split(":").at(-1)));
  assert.deepEqual(found.sort(), truth.errorLoops.map(({ sessionId }) => sessionId).sort());
}
