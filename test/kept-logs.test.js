import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { filesUnder, homeWith, json, run, truthOf } from "./support/cli.js";
import { AGENTS, ask, homeTelling, logPath, recordsOf, say, sh, times } from "./support/sessions.js";

const LOOP = [ask(), ...times(4, () => sh("make", "broken rule", 2)), say()];

/** A zstd frame of stored blocks, since Node 20 cannot compress. */
function zstd(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let start = 0; start === 0 || start < bytes.length; start += 2 ** 16) {
    const block = bytes.subarray(start, start + 2 ** 16);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(start + 2 ** 16 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

async function answers(home) {
  const { sessions, unreadable } = await json(home, ["diagnose", "--all", "--no-cache"]);
  const rows = (await run(home, ["scan", home])).stdout.trim().split("\n");
  return { sessions: sessions.map(({ ref, tokens }) => [ref, tokens]).sort(), unreadable, rows: rows.length };
}

describe.each(["claude-code/ok-subagent", "codex/ok-subagent", "muse/ok-subagents", "serf/evener-ok-tree"])(
  "%s",
  (scenario) => {
    test.each([
      [".gz", gzipSync],
      [".zst", zstd],
    ])("reads the same as %s, beside the plain logs or alone", async (suffix, compress) => {
      const home = homeWith(scenario);
      const plain = await answers(home);
      const logs = filesUnder(home).filter((file) => file.endsWith(".jsonl"));
      for (const log of logs) fs.writeFileSync(log + suffix, compress(fs.readFileSync(log)));
      expect(await answers(home)).toEqual(plain);
      for (const log of logs) fs.rmSync(log);
      expect(await answers(home)).toEqual(plain);
      expect((await json(home, ["tree", truthOf(scenario).session])).children).not.toEqual([]);
    });
  },
);

describe.each(AGENTS)("%s", (agent) => {
  test("a folder that a link also leads to counts once", async () => {
    const home = homeTelling(LOOP, [agent]);
    const plain = await answers(home);
    const folder = path.dirname(logPath(home, agent)).replace(/\/sessions$/, "");
    fs.symlinkSync(folder, path.join(folder, "../0-link-0123456789"));
    fs.mkdirSync(path.join(home, ".config"));
    fs.symlinkSync(path.join(home, ".claude"), path.join(home, ".config/claude"));
    expect(await answers(home)).toEqual(plain);
  });

  test("a pretty-printed log is named as such, and not as damaged", async () => {
    const home = homeTelling(LOOP, [agent]);
    const log = logPath(home, agent);
    fs.writeFileSync(
      log,
      recordsOf(agent, LOOP)
        .map((record) => `${JSON.stringify(record, null, 2)}\n`)
        .join(""),
    );
    expect(await json(home, ["diagnose", "--all"])).toMatchObject({
      findings: [],
      unreadable: [{ error: expect.stringContaining("pretty-printed") }],
    });
    expect((await run(home, ["diagnose", log])).stderr).toContain("pretty-printed");
  });
});

test("a gzip file that was cut short says so", async () => {
  const home = homeTelling(LOOP, ["codex"]);
  const log = logPath(home, "codex");
  fs.writeFileSync(log, gzipSync(fs.readFileSync(log)).subarray(0, -40));
  const { stdout, stderr } = await run(home, ["transcript", log]);
  expect((stdout + stderr).replace(/\s+/g, " ")).toContain("gzip data is damaged or incomplete");
});

test.each(["claude-code", "muse"])("ids that the reader of %s has forgotten are counted, and shown", async (agent) => {
  const home = homeTelling([ask(), ...times(6000, (n) => sh(`ls ${n}`))], [agent]);
  const log = logPath(home, agent);
  expect((await json(home, ["transcript", log, "--health"])).coverage.dropped.remembered_ids).toBeGreaterThan(0);
  for (const args of [
    ["diagnose", log],
    ["transcript", log, "--health"],
  ])
    expect((await run(home, args)).stdout.replace(/\s+/g, " ")).toMatch(
      /Dropped to bound memory: [\d,]+ remembered ids/,
    );
});
