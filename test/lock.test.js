import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { json, put, run } from "./support/cli.js";
import { AGENTS, sessionOf } from "./support/installs.js";
import { startOwner } from "./support/owners.js";

const lockOf = ({ home, ref }, watchMs = 100) => json(home, ["lock", ref, "--watch-ms", String(watchMs)]);
/** A watch ends as soon as the log grows, so a long one costs nothing. */
const UNTIL_ACTIVE = 20_000;

describe.each(["muse", "codex", "serf"])("the lease of %s", (name) => {
  test("is live_idle while held, and no_owner once its owner has died", async () => {
    const session = sessionOf(AGENTS[name].scenario);
    const { lock_path } = await lockOf(session);
    const owner = await startOwner(lock_path);
    const before = fs.statSync(lock_path);
    expect(await lockOf(session)).toMatchObject({ lease: "contended", classification: "live_idle" });
    expect((await json(session.home, ["resumable", session.ref])).resumable).toBe(false);
    await owner.stop();
    const resume_command = expect.stringContaining(session.id);
    expect(await lockOf(session)).toMatchObject({ lease: "acquirable", classification: "no_owner", resume_command });
    expect(fs.statSync(lock_path)).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  });

  test("is live_active while the log grows, and unsafe_mutation once the path is removed or replaced", async () => {
    const session = sessionOf(AGENTS[name].scenario);
    const { lock_path } = await lockOf(session);
    await startOwner(lock_path, session.log);
    expect(await lockOf(session, UNTIL_ACTIVE)).toMatchObject({ lease: "contended", classification: "live_active" });
    const unsafe = { classification: "unsafe_mutation", resume_command: null };
    fs.rmSync(lock_path);
    expect(await lockOf(session, UNTIL_ACTIVE)).toMatchObject({ lease: "missing", ...unsafe });
    expect(fs.existsSync(lock_path)).toBe(false);
    put(lock_path, "");
    const { evidence, ...replaced } = await lockOf(session, UNTIL_ACTIVE);
    expect(replaced).toMatchObject({ lease: "acquirable", ...unsafe });
    expect(evidence).toContain("The log grows, though the lock file is held by nobody.");
  });
});

test("a version without a lease is live_active, not unsafe, while it writes", async () => {
  const session = sessionOf("codex/ok-v098-resume");
  await startOwner("-", session.log);
  expect(await lockOf(session, UNTIL_ACTIVE)).toMatchObject({ lease: "missing", classification: "live_active" });
});

test("Claude Code is judged by its process record", async () => {
  const session = sessionOf("claude-code/ok-resume");
  const owner = await startOwner("-");
  put(`${session.home}/.claude/sessions/${owner.pid}.json`, [{ pid: owner.pid, sessionId: session.id }]);
  expect(await lockOf(session)).toMatchObject({
    lock_path: null,
    classification: "live_idle",
    pid_hint: { pid: owner.pid },
  });
  await owner.stop();
  expect(await lockOf(session)).toMatchObject({
    classification: "no_owner",
    resume_command: `cd /home/dev/project && claude --resume ${session.id}`,
  });
});

test("old owner-control files are legacy_artifacts, unless there is a live owner", async () => {
  const session = sessionOf("muse/ok-resumed");
  const file = put(path.join(path.dirname(session.log), "owner.json"), "{}");
  expect(await lockOf(session)).toMatchObject({ classification: "legacy_artifacts", legacy_files: [file] });
  await startOwner((await lockOf(session)).lock_path);
  expect((await run(session.home, ["lock", session.ref, "--watch-ms", "0"])).stdout).toContain(
    "live_idle (lease contended)",
  );
});

test("a lock that cannot be probed proves nothing", async () => {
  const session = sessionOf("muse/ok-resumed");
  const { lock_path } = await lockOf(session);
  fs.rmSync(lock_path);
  fs.mkdirSync(lock_path);
  expect(await lockOf(session)).toMatchObject({ lease: "error", classification: "unknown" });
});

test.each([
  ['cd "$DIR" && rm -f ".session.lock"', "unsafe_mutation"],
  ["find . -name .session.lock -delete", "unsafe_mutation"],
  ['echo "rm .session.lock"; ls -l .session.lock; rm notes.txt', "no_owner"],
  ["rm 01a00000-0000-7000-8000-000000000000/.session.lock", "no_owner"],
])("after the command %s it is %s", async (command_text, classification) => {
  const session = sessionOf("muse/ok-resumed");
  const record = { sequence: 9999, payload_type: "user_shell.command", payload: { record: { command_text } } };
  fs.appendFileSync(session.log, `${JSON.stringify(record)}\n`);
  expect((await lockOf(session, 0)).classification).toBe(classification);
});
