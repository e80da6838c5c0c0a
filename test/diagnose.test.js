import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parseSince } from "../src/util/since.ts";
import { binPath, envFor, FIXTURES, homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";
import { addSession, ask, homeTelling, logPath, say, sh, times, UUID } from "./support/sessions.js";

const loopOn = (command) => [ask(), ...times(3, () => sh(command, "no", 1)), say()];
const LOOP = loopOn("make");

describe("the screen", () => {
  test("has a verdict, then findings by severity, then what was read, within 80 columns and plain", async () => {
    const home = homeWith("codex/cache-miss", "claude-code/error-loop", "muse/quota", "serf/evener-watch-runaway");
    const { stdout } = await run(home, ["--all", "--details"]);
    const lines = stdout.trimEnd().split("\n");
    expect(lines[0]).toBe("4 problems in 4 sessions: 3 high, 1 medium.");
    expect(stdout).toMatch(/A warm prompt cache was lost[\s\S]*Cost +242k tokens, about \$/);
    expect(stdout.match(/^(HIGH|MEDIUM|LOW)/gm)).toEqual(["HIGH", "HIGH", "HIGH", "MEDIUM", "LOW"]);
    for (const label of ["Where", "Evidence", "Next", "See"])
      expect(stdout.match(new RegExp(`^  ${label} `, "gm"))).toHaveLength(5);
    expect(stdout).toMatch(/resets at\s+2026-10-05T15:00:00Z/);
    expect(stdout).toMatch(/\nRead 1 Claude Code, 1 Codex, 1 Muse Code, 1 serf\/evener \(\d+ records/);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(stdout).not.toContain("\x1b");
  });

  test("has colour in a terminal, unless NO_COLOR is set", () => {
    const home = homeTelling(LOOP, ["codex"]);
    const inTerminal = (env) =>
      spawnSync("script", ["-qec", `${process.execPath} ${binPath()} --all`, "/dev/null"], {
        env: envFor(home, env),
        encoding: "utf8",
      }).stdout;
    expect(inTerminal({})).toContain("\x1b[31mHIGH");
    expect(inTerminal({ NO_COLOR: "1" })).toContain("\nHIGH    A call");
  });

  test("makes one entry of a cause that recurs", async () => {
    const home = tempDir();
    for (let index = 0; index < 6; index++) addSession(home, `s${index}`, LOOP, "/w", index);
    const { stdout } = await run(home, ["--details"]);
    expect(stdout).toMatch(/^1 problem in 6 sessions/);
    expect(stdout).toMatch(/Also +in 5 other sessions/);
    expect((await json(home, ["diagnose"])).findings).toMatchObject([{ occurrences: 6 }]);
  });

  test("ends quietly on a closed pipe", () => {
    const home = homeTelling([ask(), ...times(3000, (n) => sh(`ls ${n}`, "x".repeat(150))), say()], ["claude-code"]);
    const script = 'set -o pipefail; "$0" "$1" transcript "$2" | head -1';
    expect(
      spawnSync("bash", ["-c", script, process.execPath, binPath(), UUID], { env: envFor(home), encoding: "utf8" }),
    ).toMatchObject({ status: 0, stderr: "" });
  });

  test("waits for a slow reader of a pipe that does not block, and says when a file cannot be written", async () => {
    const home = homeTelling([ask(), ...times(3000, (n) => sh(`ls ${n}`, "x".repeat(150))), say()], ["claude-code"]);
    const inShell = (script) =>
      spawnSync("bash", ["-c", script, process.execPath, binPath(), UUID], {
        env: envFor(home),
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      });
    // A socket that is opened on a pipe leaves it non-blocking.
    const unblock = put(`${home}.cjs`, 'new (require("node:net").Socket)({ fd: 1, readable: false }).unref();');
    const slow = inShell(`"$0" --require "${unblock}" "$1" transcript "$2" | (sleep 1; cat)`);
    expect(slow.stdout.length).toBeGreaterThan(2 ** 17);
    expect(slow).toMatchObject(await run(home, ["transcript", UUID]));
    // The second stands for a disk that fills in the middle of a write.
    for (const script of ['"$0" "$1" transcript "$2" 1<"$1"', `ulimit -f 1; "$0" "$1" transcript "$2" >"${home}.txt"`])
      expect(inShell(script)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^agent-doctor: cannot write the output: [^\n]+\n$/),
      });
  });

  test("with no logs it says so and diagnoses labelled examples, but never for a script", async () => {
    const home = tempDir();
    const { stdout } = await run(home, []);
    expect(stdout).toMatch(/^No agent logs were found[\s\S]*EXAMPLE sessions[\s\S]*\n5 problems in 4 of 9 sessions/);
    expect(stdout).toMatch(/Removed +expect\(taxOn[\s\S]*A program is missing \(python\): worked/);
    expect(await json(home, [])).toMatchObject({ findings: [], sessions: [], totals: { tokens: null } });
    expect(await run(home, ["--fail-on", "low"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^No sessions to diagnose/),
    });
  });

  test("a session that cannot be resumed comes without the command for it", async () => {
    const [blocked] = fs
      .readdirSync(`${FIXTURES}/codex`)
      .filter((name) => truthOf(`codex/${name}`).categories.includes("resume_blocked"));
    const { stdout } = await run(homeWith(`codex/${blocked}`), ["diagnose", truthOf(`codex/${blocked}`).session]);
    expect(stdout).toMatch(/^Lock: /m);
    expect(stdout).not.toMatch(/^Resume: /m);
  });

  test("the totals count the rows of a database", async () => {
    expect((await json(homeWith("opencode/ok-basic"), ["diagnose", "--all"])).totals.records).toBeGreaterThan(0);
  });

  test("a selected session comes with its lock and its resume command", async () => {
    expect((await run(homeTelling(LOOP, ["codex"]), ["diagnose", "11111111"])).stdout).toContain(
      `codex resume ${UUID}`,
    );
  });
});

describe("the scope", () => {
  function history() {
    const home = tempDir();
    fs.mkdirSync(`${home}/shop/src`, { recursive: true });
    addSession(home, "here", LOOP, `${home}/shop`);
    addSession(home, "here-old", LOOP, `${home}/shop`, 30);
    addSession(home, "there", LOOP, "/elsewhere");
    return home;
  }

  test.each([
    ["shop", [], "workspace", ["here"]],
    ["shop/src", [], "workspace", ["here"]],
    ["shop", ["--since", "60d"], "workspace", ["here", "here-old"]],
    [".", [], "recent", ["here", "there"]],
    ["shop", ["--all"], "all", ["here", "here-old", "there"]],
    ["shop", ["--all", "--since", "2 days ago"], "all", ["here", "there"]],
    ["shop", ["there"], "selected", ["there"]],
  ])("in %s with %j", async (folder, args, kind, ids) => {
    const home = history();
    const { scope, sessions } = await json(home, ["diagnose", ...args], { cwd: path.join(home, folder) });
    expect([scope.kind, sessions.map(({ id }) => id).sort()]).toEqual([kind, ids]);
  });

  test("falls back on the latest sessions when none is recent", async () => {
    const home = tempDir();
    addSession(home, "old", LOOP, "/w", 90);
    expect(await json(home, ["diagnose"])).toMatchObject({ scope: { kind: "latest" }, sessions: [{ id: "old" }] });
  });

  test("follows each agent's variables", async () => {
    const store = homeTelling(LOOP);
    const env = {
      CLAUDE_CONFIG_DIR: `${store}/.claude`,
      CODEX_HOME: `${store}/.codex`,
      XDG_DATA_HOME: `${store}/.local/share`,
      EVENER_STATE_DIR: `${store}/.local/state`,
    };
    expect((await json(tempDir(), ["diagnose", "--all"], { env })).sessions).toHaveLength(4);
  });

  test.each([
    [["diagnose", "nothing"], 1, /session "nothing" not found/],
    [["diagnose", "her"], 1, /ambiguous[\s\S]*claude-code:here\n[\s\S]*claude-code:here-old/],
    [["diagnose", "./missing.jsonl"], 1, /missing\.jsonl: no such file/],
    [["diagnose", "here", "--all"], 2, /not both/],
    [["--state-dir", "nowhere"], 1, /nowhere is not a folder/],
    [["--runtime", "cursor"], 2, /unknown agent "cursor"/],
    [["--since", "01/02/2026"], 2, /does not put the year first/],
    [["--fail-on", "awful"], 2, /one of low, medium, high/],
    [["diagnoze"], 2, /Did you mean diagnose/],
  ])("%j fails clearly", async (args, status, message) => {
    expect(await run(history(), args)).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
  });
});

describe("--since", () => {
  const now = new Date(2026, 2, 31, 15).getTime();
  const HOUR = 3_600_000;
  test.each([
    ["1h30m", now - 1.5 * HOUR],
    ["1.5H", now - 1.5 * HOUR],
    ["3 days ago", now - 72 * HOUR],
    ["1 week, 2 days", now - 216 * HOUR],
    ["last week", now - 168 * HOUR],
    ["an hour ago", now - HOUR],
    ["yesterday", new Date(2026, 2, 30).getTime()],
    ["2026/3/5", new Date(2026, 2, 5).getTime()],
    ["2026-03-05 14:30", new Date(2026, 2, 5, 14, 30).getTime()],
    ["2026-03-05T14:30:00-03:30", Date.UTC(2026, 2, 5, 18)],
    ["March 5th, 2026", new Date(2026, 2, 5).getTime()],
    ["24 Dec", new Date(2025, 11, 24).getTime()],
  ])("%s", (text, time) => expect(parseSince(text, now)).toBe(time));

  test.each(["7", "", "soon", "2026-02-30", "3 fortnights", "5.3.2026"])("refuses %j", (text) => {
    expect(() => parseSince(text, now)).toThrow(/Use a duration/);
  });
});

describe("in CI", () => {
  test("--fail-on exits 3 from that severity up", async () => {
    const home = homeWith("codex/cache-miss");
    const runs = ["low", "medium", "high"].map((severity) => run(home, ["--all", "--fail-on", severity]));
    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([3, 3, 0]);
  });

  test("a baseline hides what it recorded, also when the log has grown, and nothing new", async () => {
    const home = homeTelling(LOOP, ["claude-code"]);
    expect((await run(home, ["--write-baseline", "known.json"])).stdout).toContain("Wrote the baseline ~/known.json");
    homeTelling([...LOOP, ask(), say()], ["claude-code"], home);
    const gate = ["--baseline", "known.json", "--fail-on", "low"];
    expect(await run(home, gate)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/No new problems[\s\S]*hides 1 known finding/),
    });
    homeTelling([...LOOP, ...loopOn("./other")], ["claude-code"], home);
    expect((await run(home, gate)).status).toBe(3);
  });

  test("a baseline of format 1 keeps hiding its finding, however it was saved", async () => {
    const home = homeTelling(LOOP, ["claude-code"]);
    const signature = "error-loop:error_loop:a-call-keeps-failing-the-same-way:622bb45de6d1";
    const text = JSON.stringify({ format: "agent-doctor-baseline", version: 1, findings: [{ signature }] }, null, 2);
    for (const bytes of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${text}`, "utf16le")]) {
      expect(await json(home, ["--baseline", put(`${home}/b.json`, bytes)])).toMatchObject({
        findings: [],
        baseline: { hidden: 1 },
      });
    }
  });

  test.each([
    ["{", /not valid JSON/],
    ["[]", /not written by --write-baseline/],
    ['{"format":"agent-doctor-baseline","version":2,"findings":[]}', /its version is 2/],
  ])("the baseline %s is refused", async (text, message) => {
    const home = homeTelling(LOOP, ["codex"]);
    expect(await run(home, ["--baseline", put(`${home}/b.json`, text)])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
  });

  test("a baseline is never written over a log", async () => {
    const home = homeTelling(LOOP, ["codex"]);
    expect(await run(home, ["--write-baseline", logPath(home, "codex")])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("it is a session log"),
    });
  });
});
