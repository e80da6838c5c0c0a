import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { filesUnder, homeWith, json, put, tempDir } from "./support/cli.js";
import { CERTAIN } from "./support/credentials.js";
import { addOpencodeSession, databaseIn, PAGE_BYTES, withOpencodeDatabase } from "./support/opencode.js";

const diagnosisOf = (home, ...flags) => json(home, ["diagnose", "--all", ...flags]);
const categoriesIn = async (home) => (await diagnosisOf(home)).findings.map(({ category }) => category);
/** A file that has only just changed is kept out of the cache. */
const settle = () => setTimeout(50);

test("whichever page is damaged, every session is read, and what is lost is named", async () => {
  const [home, count] = [tempDir(), 16];
  withOpencodeDatabase(home, (db) => {
    for (let number = 1; number <= count; number++)
      addOpencodeSession(db, number, "word ".repeat(number % 8 ? 9 : 450));
  });
  const sound = fs.readFileSync(databaseIn(home));
  // The first pages hold the schema, without which nothing can be read.
  const schemaEnd = Math.ceil(sound.lastIndexOf("CREATE ") / PAGE_BYTES) * PAGE_BYTES;
  const causes = new Set();
  for (let start = PAGE_BYTES; start < sound.length; start += PAGE_BYTES) {
    if (start < schemaEnd && sound.subarray(start, start + PAGE_BYTES).includes("CREATE ")) continue;
    put(databaseIn(home), Buffer.from(sound).fill(0, start, start + PAGE_BYTES));
    const { totals, sessions } = await diagnosisOf(home, "--no-cache");
    expect(totals.sessions, `byte ${start}`).toBe(count);
    for (const { coverage, workspace } of sessions) {
      expect(coverage.records === 4 || coverage.corrupt_count > 0, `byte ${start}`).toBe(true);
      expect(workspace).toBe("/work/shop");
      for (const { cause } of coverage.corrupt_lines) causes.add(/table (\w+)/.exec(cause)?.[1]);
    }
  }
  expect([...causes]).toEqual(expect.arrayContaining(["session", "message", "part"]));
});

test("a page with one session's text costs that session alone", async () => {
  const home = tempDir();
  withOpencodeDatabase(home, (db) => {
    for (const [number, word] of ["sound ", "DAMAGED ", "sound "].entries())
      addOpencodeSession(db, number, word.repeat(600));
  });
  const bytes = fs.readFileSync(databaseIn(home));
  const start = bytes.indexOf("DAMAGED ".repeat(100));
  const page = start - (start % PAGE_BYTES);
  await settle();
  expect(await categoriesIn(home)).toEqual([]);
  put(databaseIn(home), bytes.fill(0, page, page + PAGE_BYTES));
  expect((await diagnosisOf(home)).findings).toMatchObject([
    { category: "corrupt_log", evidence: { sessionRefs: ["opencode:ses_00000001"] } },
  ]);
});

describe("a linked database", () => {
  function linked() {
    const home = homeWith("opencode/killed-mid-tool");
    const target = `${home}/elsewhere.db`;
    for (const end of ["", "-wal"]) fs.renameSync(databaseIn(home) + end, target + end);
    fs.symlinkSync(target, databaseIn(home));
    return { home, target };
  }

  test("keeps its write-ahead log, and the cache notices a change of that", async () => {
    const { home, target } = linked();
    await settle();
    expect(await categoriesIn(home)).toEqual(["interrupted"]);
    fs.rmSync(`${target}-wal`);
    expect(await categoriesIn(home)).toEqual([]);
  });

  test("is named when its target is gone", async () => {
    const { home, target } = linked();
    fs.rmSync(target);
    expect((await diagnosisOf(home)).unreadable).toEqual([{ path: databaseIn(home), error: "no such file or folder" }]);
  });
});

describe("the cache notices a token that was overwritten at the same length", () => {
  const { secret } = CERTAIN.github;
  const blank = "X".repeat(secret.length);

  async function expectNoticed(home, overwrite) {
    await settle();
    expect(await categoriesIn(home)).toContain("secret_exposure");
    expect((await diagnosisOf(home)).reading).toEqual({ read: 0, cached: 1 });
    overwrite();
    await settle();
    expect(await categoriesIn(home)).not.toContain("secret_exposure");
  }

  test("in the database", async () => {
    const home = tempDir();
    withOpencodeDatabase(home, (db) => addOpencodeSession(db, 1, `Use ${secret}`));
    const sql = "UPDATE part SET data = replace(data, ?, ?)";
    await expectNoticed(home, () => withOpencodeDatabase(home, (db) => db.run(sql, [secret, blank])));
  });

  test("in an early part among the older JSON files", async () => {
    const home = homeWith("opencode/ok-older-resumed");
    const part = filesUnder(home).find((file) => file.includes("/storage/part/"));
    const write = (token) => put(part, JSON.stringify({ type: "text", text: `Use ${token}` }));
    write(secret);
    await expectNoticed(home, () => write(blank));
  });
});
