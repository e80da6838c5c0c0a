import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CoverageLog } from "../src/io/coverage-log.ts";
import { readRecords } from "../src/io/records.ts";
import { binPath, envFor, FIXTURES, json, put, run, tempDir } from "./support/cli.js";
import {
  AGENTS,
  ask,
  codexRecords,
  homeTelling,
  logPath,
  recordsOf,
  say,
  sh,
  times,
  UUID,
} from "./support/sessions.js";

const STORY = [ask("Café ✓"), ...times(3, () => sh("make", "no", 2)), say()];
const diagnose = (home) => json(home, ["diagnose", "--all", "--no-cache"]);
const figures = ({ sessions }) =>
  sessions.map(({ tool_calls, tool_errors, tokens }) => ({ tool_calls, tool_errors, tokens }));
const categories = ({ findings }) => [...new Set(findings.map(({ category }) => category))].sort();

/** Every agent's log, with its lines changed. */
function homeWithLogs(change) {
  const home = tempDir();
  for (const agent of AGENTS)
    put(logPath(home, agent), change(recordsOf(agent, STORY).map((record) => `${JSON.stringify(record)}\n`)));
  return home;
}
const inserting = (bytes) => (lines) =>
  Buffer.concat([lines.slice(0, 2).join(""), bytes, lines.slice(2).join("")].map((part) => Buffer.from(part)));

describe("logs as people save them", () => {
  test.each([
    ["a BOM and CRLF", (lines) => `\ufeff${lines.join("").replaceAll("\n", "\r\n")}`],
    ["UTF-16", (lines) => Buffer.from(`\ufeff${lines.join("")}`, "utf16le")],
    ["UTF-16, big-endian", (lines) => Buffer.from(`\ufeff${lines.join("")}`, "utf16le").swap16()],
    ["blank lines", (lines) => `\n${lines.join(" \n")}\n\n`],
    [
      "invalid UTF-8 in a string",
      (lines) => Buffer.from(lines.join(""), "latin1").map((byte) => (byte === 0x13 ? 0xff : byte)),
    ],
    ["a torn last line", (lines) => `${lines.join("")}{"type":"assis`],
  ])("%s", async (_, change) => {
    const result = await diagnose(homeWithLogs(change));
    expect(figures(result)).toEqual(figures(await diagnose(homeTelling(STORY))));
    expect(categories(result)).toEqual(["error_loop"]);
  });

  test.each(AGENTS)("a copy of a %s log under any name", async (agent) => {
    const home = tempDir();
    const copy = put(path.join(home, "Mes données", "log (1).txt"), recordsOf(agent, STORY));
    expect(await json(home, ["diagnose", copy])).toMatchObject({
      sessions: [{ runtime: agent, tool_errors: 3 }],
      findings: [{ category: "error_loop" }],
    });
  });
});

describe("damage", () => {
  test.each([
    ["half a line", '{"type":"user","mess\n', "not valid JSON"],
    ["NULs before a record", "\0".repeat(5000), "a run of NUL bytes"],
    ["a line that is no object", "[1]\n", "not a JSON object"],
    ["a cut inside what is skipped", '{"type":"api-request-blob","message":"abc{"type":"user"}\n', "not valid JSON"],
  ])("%s is reported with its offset, and the rest is read", async (_, bytes, cause) => {
    const home = homeWithLogs(inserting(bytes));
    const result = await diagnose(home);
    expect(figures(result)).toEqual(figures(await diagnose(homeTelling(STORY))));
    expect(categories(result)).toEqual(["corrupt_log", "error_loop"]);
    for (const { runtime, coverage } of result.sessions) {
      const offset = fs.readFileSync(logPath(home, runtime)).indexOf(bytes);
      expect(coverage.corrupt_lines).toMatchObject([{ line: 3, offset, cause }]);
    }
  });

  test("an unknown kind is counted and is no finding", async () => {
    const result = await diagnose(
      homeWithLogs(inserting('{"type":"next","kind":"next","payload_type":"next","payload":{}}\n')),
    );
    expect([result.totals.unknown_records, categories(result)]).toEqual([4, ["error_loop"]]);
  });

  test("__proto__ is a tool like any other", async () => {
    const home = homeTelling([
      ask(),
      sh("a", "", 1, { name: "__proto__" }),
      sh("b", "", 0, { name: "constructor" }),
      say(),
    ]);
    for (const { tool_calls, tool_errors } of (await diagnose(home)).sessions) {
      expect([Object.entries(tool_calls), tool_errors]).toEqual([
        [
          ["__proto__", 1],
          ["constructor", 1],
        ],
        1,
      ]);
    }
  });

  test("arguments nested 100,000 deep stop no command", async () => {
    const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
    const home = tempDir();
    for (const agent of AGENTS) {
      const lines = recordsOf(agent, [...STORY, ask(), ...times(2, () => sh("x", "", 0, { note: "DEEP" })), say()]).map(
        (record) => `${JSON.stringify(record)}\n`,
      );
      put(
        logPath(home, agent),
        lines.join("").replace(/(?:description|justification|purpose)(\\?"):\\?"DEEP\\?"/g, `deep$1:${deep}`),
      );
    }
    const { sessions, unreadable } = await diagnose(home);
    expect([sessions.length, unreadable]).toEqual([4, []]);
    expect(sessions.find(({ runtime }) => runtime === "claude-code").coverage.corrupt_count).toBe(0);
    for (const { ref } of sessions)
      expect(await run(home, ["transcript", ref])).toMatchObject({ status: 0, stderr: "" });
  });

  test("a key of 10 MB runs no pattern out of stack", async () => {
    const endless = sh("cat key", `${["sk", "ant", "api03"].join("-")}-${"a1".repeat(5e6)}`);
    const after = [...times(40, (n) => sh(`ls ${n}`, "x".repeat(99_000))), ...times(4, () => sh("make", "no", 2))];
    const { findings, sessions } = await diagnose(homeTelling([ask(), endless, ...after, say()], ["claude-code"]));
    expect(sessions).toMatchObject([{ tool_errors: 4, coverage: { corrupt_count: 0 } }]);
    expect(findings.map(({ category }) => category)).toContain("error_loop");
  });

  test("a line over the limit is skipped and named", async () => {
    const home = homeWithLogs((lines) => lines.join(""));
    put(
      logPath(home, "codex"),
      inserting(`{"a":"${"x".repeat(129 * 2 ** 20)}"}\n`)(
        codexRecords(STORY).map((record) => `${JSON.stringify(record)}\n`),
      ),
    );
    const { coverage, tool_errors } = (await diagnose(home)).sessions.find(({ runtime }) => runtime === "codex");
    expect([coverage.corrupt_lines[0].cause, tool_errors]).toEqual(["longer than 128 MiB", 3]);
  });
});

describe("compressed logs", () => {
  /** A zstd frame of raw blocks, or with `repeat` of blocks that each expand one byte to 128 KiB. */
  function zstdFrame(blocks, repeat) {
    const header = (size, index) =>
      Buffer.from(Uint32Array.of((size << 3) | (repeat ? 2 : 0) | Number(index === blocks.length - 1)).buffer, 0, 3);
    return Buffer.concat([
      Buffer.from("28b52ffd0038", "hex"),
      ...blocks.flatMap((block, index) => [header(repeat ? 2 ** 17 : block.length, index), block]),
    ]);
  }
  const lines = codexRecords(STORY).map((record) => Buffer.from(`${JSON.stringify(record)}\n`));
  const homeWithFrame = (frame) => {
    const home = tempDir();
    put(`${logPath(home, "codex")}.zst`, frame);
    return home;
  };

  test("are read like plain ones", async () => {
    expect(figures(await diagnose(homeWithFrame(zstdFrame(lines))))).toEqual(
      figures(await diagnose(homeTelling(STORY, ["codex"]))),
    );
  });

  test("a cut one is read as far as it goes", async () => {
    const [{ coverage }] = (await diagnose(homeWithFrame(zstdFrame(lines).subarray(0, -50)))).sessions;
    expect(coverage.corrupt_lines[0].cause).toContain("damaged or incomplete");
  });

  test("one that expands without end is refused", async () => {
    const { unreadable } = await diagnose(
      homeWithFrame(
        zstdFrame(
          times(100_000, () => [Buffer.from("x")]),
          true,
        ),
      ),
    );
    expect(unreadable[0].error).toContain("expands to over");
  });
});

describe("what is not a readable file", () => {
  test.each([
    ["a FIFO", (file) => execFileSync("mkfifo", [file]), "not a regular file"],
    ["a folder", (file) => fs.mkdirSync(file), "it is a folder"],
    ["a loop of links", (file) => fs.symlinkSync(file, file), "form a loop"],
    ["a link to nothing", (file) => fs.symlinkSync("gone", file), "no such file"],
  ])("%s stops no scan", async (_, create, cause) => {
    const home = homeTelling(STORY);
    for (const agent of AGENTS) {
      const file = logPath(home, agent).replace(UUID, UUID.replace("1111", "abcd")).replace("0344", "0355");
      fs.mkdirSync(path.dirname(file), { recursive: true });
      create(file);
      expect(await run(home, ["transcript", file])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(cause),
      });
    }
    const { findings, unreadable } = await diagnose(home);
    expect(findings).toHaveLength(4);
    expect(unreadable.map(({ error }) => error)).toEqual(times(4, () => expect.stringContaining(cause)));
    expect((await run(home, ["--all"])).stdout).toMatch(/Not read:\s+~\//);
  });

  test("no permission is said, for a file and for a folder", () => {
    const home = homeTelling(STORY);
    for (const denied of [logPath(home, "codex"), path.dirname(logPath(home, "claude-code"))]) fs.chmodSync(denied, 0);
    // Root may read anything, unless it gives up that capability.
    const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
    const [program, ...args] = [...asUser, process.execPath, binPath(), "--all", "--json"];
    const { sessions, unreadable } = JSON.parse(spawnSync(program, args, { env: envFor(home) }).stdout);
    fs.chmodSync(path.dirname(logPath(home, "claude-code")), 0o700);
    expect([sessions.length, unreadable.map(({ error }) => error)]).toEqual([
      2,
      ["permission denied", "permission denied"],
    ]);
  });
});

describe("a log that changes while it is read", () => {
  const LINES = 30_000;
  test.each([
    ["grows", (file) => fs.appendFileSync(file, "{}\n".repeat(1000)), LINES],
    ["vanishes", (file) => fs.rmSync(file), LINES],
    ["is rotated", (file) => [fs.renameSync(file, `${file}.1`), fs.writeFileSync(file, "{}\n")], LINES],
    ["shrinks", (file) => fs.truncateSync(file, 2_000_050), 20_000],
  ])("%s", (_, change, records) => {
    const file = put(`${tempDir()}/log.jsonl`, `{"a":"${"x".repeat(91)}"}\n`.repeat(LINES));
    const coverage = new CoverageLog();
    readRecords(file, coverage, {}, (_record, line) => line.number === 1 && change(file));
    expect(coverage.finish()).toMatchObject({ records, corrupt_count: 0 });
  });
});

describe("links between sessions", () => {
  function codexSession(home, id, parent, story = STORY) {
    const records = codexRecords(story);
    records[0].payload = {
      ...records[0].payload,
      id,
      source: { subagent: { thread_spawn: { parent_thread_id: parent } } },
    };
    put(logPath(home, "codex").replace(UUID, id), records);
  }

  test("a cycle of parents ends", async () => {
    const home = tempDir();
    for (const [id, parent] of [
      ["aaa", "bbb"],
      ["bbb", "aaa"],
      ["ccc", "ccc"],
    ])
      codexSession(home, id, parent, [ask(), say("Tests pass.")]);
    expect((await diagnose(home)).sessions).toHaveLength(3);
    for (const command of ["diagnose", "tree", "claims"])
      for (const id of ["aaa", "ccc"]) expect((await run(home, [command, id])).status).toBe(0);
  });

  test("an id that points outside the store is not followed", async () => {
    const home = tempDir();
    codexSession(home, "aaa", "../../../outside", [ask(), say("Tests pass.")]);
    put(`${home}/outside.jsonl`, codexRecords(STORY));
    expect(await json(home, ["diagnose", "aaa"])).toMatchObject({ findings: [], reading: { read: 1 } });
  });
});

describe("a write that fails", () => {
  async function homeWithExport() {
    const home = tempDir();
    fs.cpSync(path.join(FIXTURES, "codex/ok-polling/home"), home, { recursive: true });
    return { home, ref: (await diagnose(home)).sessions[0].ref, out: put(`${home}/out/session.json`, "earlier") };
  }

  test("a full disk leaves the earlier file and no draft", async () => {
    const { home, ref, out } = await homeWithExport();
    const command = [
      "-c",
      'trap "" XFSZ; ulimit -f 1; exec "$@"',
      "sh",
      process.execPath,
      binPath(),
      "export",
      ref,
      "--out",
      out,
    ];
    const { status, stderr } = spawnSync("sh", command, { env: envFor(home), encoding: "utf8" });
    expect([status, stderr]).toEqual([1, `agent-doctor: cannot write ${out}: the file would be too large\n`]);
    expect([fs.readdirSync(path.dirname(out)), fs.readFileSync(out, "utf8")]).toEqual([["session.json"], "earlier"]);
  });

  test("a kill leaves the earlier file or the whole new one", async () => {
    const home = homeTelling([ask(), ...times(20_000, (n) => sh(`ls ${n}`)), say()], ["codex"]);
    const out = put(`${home}/out/session.json`, "earlier");
    const child = spawn(process.execPath, [binPath(), "export", UUID, "--out", out], {
      env: envFor(home),
      stdio: "ignore",
    });
    const watcher = fs.watch(path.dirname(out), () => child.kill("SIGKILL"));
    onTestFinished(() => watcher.close());
    await new Promise((resolve) => child.on("exit", resolve));
    const text = fs.readFileSync(out, "utf8");
    expect(text === "earlier" || text.trimEnd().endsWith("}")).toBe(true);
  });
});
