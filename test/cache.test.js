import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { buildConstants } from "../scripts/build/common.mjs";
import { cachedText } from "./support/cache.js";
import { binPath, envFor, filesUnder, json, put, ROOT, tempDir } from "./support/cli.js";
import { CERTAIN } from "./support/credentials.js";
import {
  AGENTS,
  ask,
  claudeRecords,
  edit,
  homeTelling,
  logPath,
  read,
  recordsOf,
  say,
  sh,
  times,
  UUID,
} from "./support/sessions.js";

const LOOP = [
  ask("A private request."),
  ...times(3, () => sh("make all", "a private error", 2)),
  say("A private answer."),
];
/** Enough for a bookmark. */
const FILLER = times(40, (n) => read(`f${n}`, "private ".repeat(1000)));
/** A file that changed within the last moment is not cached. */
const settled = async (home) => sleep(60, home);
const diagnose = (home, ...more) => json(home, ["diagnose", "--all", ...more]);
const answers = ({ findings, sessions, totals }) => ({ findings, sessions, totals });
const cacheFiles = (home) => filesUnder(`${home}.cache`);

/** A copy of the package, for a test that changes it. */
function installedCopy() {
  const copy = tempDir();
  for (const name of ["dist", "runbooks"]) fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(copy, "node_modules"));
  const diagnoseWith = (home) => {
    const args = [path.join(copy, "dist/agent-doctor.js"), "diagnose", "--all", "--json"];
    return JSON.parse(spawnSync(process.execPath, args, { env: envFor(home), maxBuffer: 2 ** 28 }).stdout);
  };
  return { dist: path.join(copy, "dist"), diagnoseWith };
}

describe("the cache", () => {
  test("gives the same answers as a reading, and holds no conversation text", async () => {
    const home = await settled(homeTelling(LOOP));
    const uncached = await diagnose(home, "--no-cache");
    expect(fs.existsSync(`${home}.cache`)).toBe(false);
    const [cold, warm] = [await diagnose(home), await diagnose(home)];
    expect([cold.reading, warm.reading]).toEqual([
      { read: 4, cached: 0 },
      { read: 0, cached: 4 },
    ]);
    expect([answers(cold), answers(warm)]).toEqual([answers(uncached), answers(uncached)]);
    for (const file of cacheFiles(home)) expect(cachedText(file)).not.toContain("private");
    expect(fs.statSync(`${home}.cache/agent-doctor`).mode & 0o777).toBe(0o700);
  });

  test("reads only a session that grew, or whose side file appeared", async () => {
    const home = await settled(homeTelling(LOOP));
    await diagnose(home);
    fs.appendFileSync(logPath(home, "codex"), "{}\n");
    expect((await diagnose(await settled(home))).reading).toEqual({ read: 1, cached: 3 });
    put(logPath(home, "serf").replace(".transcript.", ".api."), "");
    expect((await diagnose(home)).reading).toEqual({ read: 1, cached: 3 });
  });

  test("sees a rewrite that keeps the size and the modification time", async () => {
    const home = homeTelling(LOOP, ["claude-code"]);
    const log = logPath(home, "claude-code");
    fs.utimesSync(log, 2e9, 2e9);
    expect((await diagnose(await settled(home))).findings).toHaveLength(1);
    fs.writeFileSync(log, fs.readFileSync(log, "utf8").replace("make all", "echo all"));
    fs.utimesSync(log, 2e9, 2e9);
    expect((await diagnose(home)).findings).toEqual([]);
  });

  test("serves audit, diagnose and one session's diagnosis side by side", async () => {
    const home = await settled(homeTelling(LOOP, ["claude-code"]));
    await diagnose(home);
    await json(home, ["audit", "--runbook", "error-loop", "--sessions", UUID]);
    expect((await diagnose(home)).reading).toEqual({ read: 0, cached: 1 });
    expect((await json(home, ["diagnose", UUID])).reading).toEqual({ read: 0, cached: 1 });
  });

  test("reads on in a log that has grown, and afresh in one that was rewritten", async () => {
    const fixing = (n) => [ask("The private total is still wrong."), edit("cart.ts", `private ${n}`), say("Fixed.")];
    const story = [ask(), ...FILLER, say(), ...times(2, fixing), ...LOOP, ...times(2, fixing), ...LOOP];
    const records = claudeRecords(story);
    const home = tempDir();
    const log = put(logPath(home, "claude-code"), records.slice(0, 84));
    const expectSameAsUncached = async () =>
      expect(answers(await diagnose(home))).toEqual(answers(await diagnose(home, "--no-cache")));
    for (let from = 84; from < records.length; from += 7) {
      await diagnose(await settled(home));
      for (const record of records.slice(from, from + 7)) fs.appendFileSync(log, `${JSON.stringify(record)}\n`);
      await expectSameAsUncached();
    }
    expect(cacheFiles(home).filter((file) => path.basename(file).startsWith("bookmark"))).toHaveLength(1);
    for (const file of cacheFiles(home)) expect(cachedText(file)).not.toContain("private");
    fs.writeFileSync(log, fs.readFileSync(log, "utf8").replaceAll("make all", "echo all"));
    await expectSameAsUncached();
  });

  test.each(AGENTS)("sees that a token in a log of %s was overwritten, though the log went on", async (agent) => {
    const token = CERTAIN.github.text;
    const story = [ask(), ...FILLER.slice(0, 13), sh("env", token), ...FILLER.slice(13), say()];
    const home = await settled(homeTelling(story, [agent]));
    expect((await diagnose(home)).findings).toMatchObject([{ category: "secret_exposure" }]);
    expect(cacheFiles(home).join()).toContain("bookmark-");
    const later = recordsOf(agent, [...story, ask(), say()]).map((record) => `${JSON.stringify(record)}\n`);
    fs.writeFileSync(logPath(home, agent), later.join("").replaceAll(token, "X".repeat(token.length)));
    expect((await diagnose(home)).findings).toEqual([]);
  });

  test.each([
    ["a folder", (key) => sh(`cd ${key} && npm test`, "5 passed"), true],
    ["a server", (key) => sh("", "Connection closed", 1, { name: `mcp__${key}__get` }), true],
    ["a model", (key) => say("Done.", { model: key }), true],
    ["a file", (key) => edit(`/work/${key}/${key}.ts`, "x"), false],
    ["a file in another script", (key) => edit(`/work/日本/${key}.ts`, "x"), false],
  ])("holds no token that is the name of %s", async (_, step, isStillKept) => {
    const token = CERTAIN.github.text;
    const home = await settled(homeTelling([ask(), step(token), ...FILLER, say()], ["claude-code"]));
    put(`${home}.cache/agent-doctor/bookmark-of-another-release`, token);
    expect(answers(await diagnose(home))).toEqual(answers(await diagnose(await settled(home))));
    if (isStillKept) expect(cacheFiles(home)).toHaveLength(2);
    for (const file of cacheFiles(home)) expect(cachedText(file)).not.toContain(token);
  });

  test("is not trusted by other code", async () => {
    const home = await settled(homeTelling(LOOP));
    const { dist, diagnoseWith } = installedCopy();
    await diagnose(home);
    expect(diagnoseWith(home).reading.cached).toBe(4);
    const program = fs.readFileSync(`${dist}/program.js`, "utf8");
    fs.writeFileSync(`${dist}/program.js`, program.replace(JSON.parse(buildConstants().SOURCE_DIGEST), "next-release"));
    fs.rmSync(`${dist}/program-${process.version}-${process.platform}-${process.arch}.cache`);
    expect(diagnoseWith(home).reading.cached).toBe(0);
  });

  test.each([
    [
      "a changed digit",
      (file) => fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll('"repeats":3', '"repeats":9')),
    ],
    ["a cut", (file) => fs.truncateSync(file, fs.statSync(file).size >> 1)],
    ["a folder in its place", (file) => [fs.rmSync(file), fs.mkdirSync(file)]],
  ])("survives %s", async (_, damage) => {
    const home = await settled(homeTelling(LOOP));
    const sound = await diagnose(home);
    cacheFiles(home).forEach(damage);
    expect(answers(await diagnose(home))).toEqual(answers(sound));
  });

  test("does without a disk that cannot be written", async () => {
    const home = await settled(homeTelling(LOOP));
    const command = [
      "-c",
      'trap "" XFSZ; ulimit -f 0; exec "$@"',
      "sh",
      process.execPath,
      binPath(),
      "diagnose",
      "--all",
      "--json",
    ];
    expect(JSON.parse(spawnSync("sh", command, { env: envFor(home) }).stdout).findings).toHaveLength(4);
    expect(cacheFiles(home)).toEqual([]);
  });

  test("survives concurrent runs, and clears what a killed one left", async () => {
    const home = await settled(homeTelling(LOOP));
    const leftovers = [".facts-0.abc.tmp", "facts-old"].map((name) => put(`${home}.cache/agent-doctor/${name}`, "x"));
    for (const file of leftovers) fs.utimesSync(file, 1e9, 1e9);
    const runs = times(4, () => spawn(process.execPath, [binPath(), "--all"], { env: envFor(home), stdio: "ignore" }));
    expect(await Promise.all(runs.map(async (child) => (await once(child, "exit"))[0]))).toEqual([0, 0, 0, 0]);
    expect(await diagnose(home)).toMatchObject({ reading: { cached: 4 }, findings: { length: 4 } });
    expect(leftovers.filter((file) => fs.existsSync(file))).toEqual([]);
  });
});

describe("a copy of the package", () => {
  test.each(["runbooks", "runbooks/error-loop.md"])("without %s is an error, and passes no gate", (name) => {
    const { dist } = installedCopy();
    fs.rmSync(`${dist}/../${name}`, { recursive: true });
    const args = [`${dist}/agent-doctor.js`, "--all", "--fail-on", "low"];
    expect(spawnSync(process.execPath, args, { env: envFor(homeTelling(LOOP)), encoding: "utf8" })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`cannot find ${path.join(dist, "..", name)}`),
    });
  });
});

describe("workers", () => {
  /** Large enough for a second thread. */
  function largeHome() {
    const home = tempDir();
    for (let index = 0; index < 12; index++) {
      const story = [
        ask(),
        ...times(20, (n) => read(`f${n}`, "line of text\n".repeat(8000))),
        ...times(3, () => sh(`./s${index}`, "no", 1)),
        say(),
      ];
      const id = `session-${index}`;
      put(`${home}/.claude/projects/p/${id}.jsonl`, claudeRecords(story, id));
    }
    return home;
  }

  test("one that dies fails the run, and says why", () => {
    const { dist } = installedCopy();
    put(
      `${dist}/worker.js`,
      'Atomics.add(require("node:worker_threads").workerData.taken, 0, 1); throw new Error("dead");',
    );
    const ran = spawnSync(process.execPath, [`${dist}/agent-doctor.js`, "--all"], { env: envFor(largeHome()) });
    expect([ran.status, String(ran.stderr)]).toEqual([1, "agent-doctor: internal error: dead\n"]);
  });

  test("the library leaves its host's V8 flags alone", () => {
    const library = pathToFileURL(path.join(ROOT, "dist/library/index.js"));
    const script = `
      const { cachedDataVersionTag: flags } = await import("node:v8");
      const before = flags();
      const { findings } = await (await import("${library}")).diagnose({ all: true });
      console.log(findings.length, flags() === before);`;
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { env: envFor(largeHome()) });
    expect(String(stdout)).toBe("12 true\n");
  });
});
