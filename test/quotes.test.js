import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { cachedText } from "./support/cache.js";
import { filesUnder, homeWith, json, run } from "./support/cli.js";
import { AGENTS, ask, homeTelling, logPath, read, say, sh, times } from "./support/sessions.js";

const SECRET = `ghp_${"x7Kq2LmP9".repeat(4)}`;
const FAILURE = "compiling\nerror: walrus is not defined\nmake: *** [all] Error 2";
const EARLIER = [ask("Look round."), ...times(20, (n) => read(`f${n}.c`)), say()];
const LOOP = [...EARLIER, ask(), ...times(3, () => sh("make all --jobs 4", FAILURE, 2)), say()];
const quotesIn = async (home, category) =>
  (await json(home, ["diagnose", "--all", "--quotes", "--category", category])).findings[0].quotes;

describe("quotes", () => {
  test.each(AGENTS)("of %s give the command and the line of its error", async (agent) => {
    expect(await quotesIn(homeTelling(LOOP, [agent]), "error_loop")).toEqual([
      { of: "command", text: "make all --jobs 4" },
      { of: "error", text: "error: walrus is not defined" },
    ]);
  });

  test.each(["gemini-cli", "opencode", "pi"])("are found in a recording of %s", async (agent) => {
    expect((await quotesIn(homeWith(`${agent}/error-loop`), "error_loop")).map(({ of }) => of)).toEqual([
      "command",
      "error",
    ]);
  });

  test("are found in a compressed log", async () => {
    const home = homeTelling(LOOP, ["claude-code"]);
    const log = logPath(home, "claude-code");
    fs.writeFileSync(`${log}.gz`, gzipSync(fs.readFileSync(log)));
    fs.rmSync(log);
    expect((await quotesIn(home, "error_loop"))[1].text).toBe("error: walrus is not defined");
  });

  test("give the sentence of a claim beside the failing line", async () => {
    const claim = say("I reworked the cart. All tests pass. Anything else?");
    const story = [...EARLIER, ask(), sh("npm test", "2 failed", 1), claim, ask("They do not."), say()];
    expect(await quotesIn(homeTelling(story, ["codex"]), "unsupported_claim")).toEqual([
      { of: "command", text: "npm test" },
      { of: "error", text: "2 failed" },
      { of: "agent", text: "All tests pass." },
    ]);
  });

  test("of a timeout give the line that says so", async () => {
    const output = "Command timed out after 2m 0s\nThe shell stays in /work/shop.";
    const story = [ask(), sh("make all", output, 143), say()];
    expect((await quotesIn(homeTelling(story, ["claude-code"]), "timeout"))[1].text).toBe(
      "Command timed out after 2m 0s",
    );
  });

  test("stand unasked only in a terminal, and are never cached", async () => {
    const home = await sleep(60, homeTelling(LOOP, ["claude-code"]));
    const shows = async (args, env) => (await run(home, ["--all", ...args], { env })).stdout.includes("walrus");
    expect([await shows([]), await shows(["--details"]), await shows(["--json", "--quotes"])]).toEqual([
      true,
      true,
      true,
    ]);
    expect([await shows(["--quotes"], { CI: "true" }), await shows(["--format", "markdown", "--quotes"])]).toEqual([
      true,
      true,
    ]);
    for (const args of [["--no-quotes"], ["--json"], ["--format", "markdown"], ["--format", "github"]])
      expect(await shows(args), args.join(" ")).toBe(false);
    expect(await shows([], { CI: "true" })).toBe(false);
    const cached = filesUnder(`${home}.cache`).map(cachedText);
    expect(cached.join()).toMatch(/^(?!.*walrus).*make/s);
  });

  test("are redacted before they are cut, and hold no escape", async () => {
    const command = `curl ${"a".repeat(180)} ${SECRET}`;
    const story = [ask(), ...times(3, () => sh(command, "\x1b[2Jerror: refused\x07", 1)), say()];
    const quoted = JSON.stringify(await quotesIn(homeTelling(story, ["codex"]), "error_loop"));
    expect(quoted).toContain("error: refused");
    expect(quoted).not.toMatch(/x7Kq|(?<!\\)\\u00/);
  });
});
