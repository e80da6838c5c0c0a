import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { binPath, envFor, put, runProcess, tempDir } from "./support/cli.js";
import { ask, homeTelling, logPath, sh, times, UUID } from "./support/sessions.js";

/** Runs a command that gets a signal right after the nth call of a function of `fs` on a draft: no race to lose. */
function interrupt(home, args, { signal = "SIGINT", after, nth = 1, env, input }) {
  const hook = put(
    `${home}.hook.cjs`,
    `const fs = require("fs"), drafts = new Set();
    let calls = 0;
    for (const name of ["openSync", "rmSync", "writeFileSync", "closeSync", "fsyncSync", "renameSync"]) {
      const real = fs[name];
      fs[name] = (file, ...rest) => {
        const result = real(file, ...rest);
        if (!drafts.has(file) && !String(file).endsWith(".tmp")) return result;
        if (name === "openSync") drafts.add(result);
        if (name === "${after}" && ++calls === ${nth}) process.kill(process.pid, "${signal}");
        return result;
      };
    }`,
  );
  const { status } = runProcess(home, args, { input, env: { ...env, NODE_OPTIONS: `-r ${hook}` } });
  expect(status, "ended by the signal").toBe(null);
}

describe("a signal during an export that is too large to keep in memory", () => {
  test.each([
    ["SIGINT", "openSync", 1, []],
    ["SIGTERM", "openSync", 1, []],
    ["SIGHUP", "rmSync", 1, []],
    ["SIGINT", "writeFileSync", 1, []],
    ["SIGKILL", "writeFileSync", 1, []],
    ["SIGINT", "openSync", 2, ["e.json"]],
    ["SIGINT", "fsyncSync", 1, ["e.json"]],
    ["SIGINT", "renameSync", 1, ["e.json"]],
  ])("%s after %s number %i leaves %j", (signal, after, nth, left) => {
    const home = homeTelling([ask(), ...times(8000, (n) => sh(`ls ${n}`))], ["claude-code"]);
    interrupt(home, ["export", UUID, "--out", "out/e.json"], { signal, after, nth });
    expect(fs.readdirSync(path.join(home, "out"))).toEqual(left);
  });
});

test.each(["openSync", "renameSync"])("Ctrl-C after %s waits until a small file is in place", (after) => {
  const home = tempDir();
  interrupt(home, ["runbook", "new", "own"], { after });
  expect(fs.readdirSync(home)).toEqual(["own.md"]);
});

describe("Ctrl-C leaves no copy of standard input", () => {
  const log = () => {
    const home = homeTelling([ask(), ...times(400, (n) => sh(`ls ${n}`))], ["claude-code"]);
    return fs.readFileSync(logPath(home, "claude-code"));
  };

  test("while the pipe is still open", async () => {
    const home = tempDir();
    const child = spawn(process.execPath, [binPath(), "diagnose", "-"], { env: envFor(home, { TMPDIR: home }) });
    const closed = once(child, "close");
    // More than a pipe holds, so the command is reading when this returns.
    await new Promise((resolve) => child.stdin.write(Buffer.concat(Array(8).fill(log())), resolve));
    child.kill("SIGINT");
    expect(await closed).toEqual([null, "SIGINT"]);
    expect(fs.readdirSync(home)).toEqual([]);
  });

  test("once the copy is made", () => {
    const home = tempDir();
    interrupt(home, ["diagnose", "-"], { after: "closeSync", env: { TMPDIR: home }, input: log() });
    expect(fs.readdirSync(home)).toEqual([]);
  });
});
