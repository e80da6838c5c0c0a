import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { fingerprint, homeWith, json, put, ROOT, run, tempDir } from "./support/cli.js";
import {
  documentedRunbook,
  FAILED_COMMIT,
  HEALTHY,
  LOOPING,
  matching,
  NEW_CODE,
  OLD_CODE,
  patchOf,
  SCENARIOS,
  tinyCheckout,
  userFolder,
} from "./support/runbooks.js";

const env = { PATH: process.env.PATH };
const targets = (broken) => ["--healthy", HEALTHY, "--broken", broken];

/** The command must fail for this reason, and leave every file as it was. */
async function expectRefusal(home, args, reason) {
  const before = fingerprint(home);
  const { status, stdout, stderr } = await run(home, ["repair", ...args], { env });
  expect((stdout + stderr).replace(/\s+/g, " ")).toContain(reason);
  expect([status, fingerprint(home)]).toEqual([1, before]);
}

describe("tier 1: diagnosis", () => {
  test("finds faults and changes nothing", async () => {
    const home = homeWith(...SCENARIOS, "claude-code/settings-invalid-json");
    const before = [fingerprint(home), fingerprint(`${ROOT}/runbooks`)];
    expect((await json(home, ["diagnose", "--all"])).findings.length).toBeGreaterThan(2);
    await json(home, ["audit", "--runbook", "error-loop", "--since", "2020-01-01"]);
    await json(home, ["runbook", "test", "error-loop", ...targets(LOOPING)]);
    expect([fingerprint(home), fingerprint(`${ROOT}/runbooks`)]).toEqual(before);
  });

  test.each(["diagnose", "audit"])("%s cannot be asked to apply anything", async (command) => {
    expect((await run(tempDir(), [command, "--apply"])).status).toBe(2);
  });
});

describe("tier 2: a new runbook", () => {
  test("is added once it passes, and then diagnoses", async () => {
    const home = homeWith(...SCENARIOS);
    const args = ["repair", "add", put(`${home}/failed-commit.md`, documentedRunbook()), ...targets(FAILED_COMMIT)];
    expect(await json(home, [...args, "--dry-run"])).toMatchObject({ accepted: true, written: false });
    expect(fs.existsSync(userFolder(home))).toBe(false);
    expect(await json(home, args)).toMatchObject({
      tier: 2,
      written: true,
      path: `${userFolder(home)}/failed-commit.md`,
    });
    expect((await json(home, ["diagnose", FAILED_COMMIT])).findings.map(({ runbook }) => runbook)).toContain(
      "failed-commit",
    );
  });

  test("needs targets only if it would hide other findings", async () => {
    const home = tempDir();
    const hiding = documentedRunbook().replace("    match:", "    explains: [error_loop]\n    match:");
    await expectRefusal(home, ["add", put(`${home}/mine.md`, hiding)], "hides other findings");
    expect((await json(home, ["repair", "add", put(`${home}/mine.md`, documentedRunbook())])).written).toBe(true);
  });

  test.each([
    ["hooks.md", documentedRunbook(), "this is a change"],
    ["mine.md", documentedRunbook().replace("match.errors, op", "nope, op"), "unknown metric"],
    ["mine.md", documentedRunbook().replace("## HEALTHY", ""), "no ## HEALTHY"],
    ["mine.md", matching("{ tool: Bash }"), "trips on the healthy"],
  ])("%#: %s is refused", async (name, text, reason) => {
    const home = homeWith(...SCENARIOS);
    await expectRefusal(home, ["add", put(`${home}/${name}`, text), ...targets(FAILED_COMMIT)], reason);
  });
});

describe("tier 3: a change to a runbook", () => {
  const original = fs.readFileSync(`${ROOT}/runbooks/error-loop.md`, "utf8");
  const withThreshold = (count) => original.replaceAll("value: 3 }", `value: ${count} }`);

  test("is a proposal until it is asked for; then it overrides, and later keeps a backup", async () => {
    const home = homeWith(...SCENARIOS);
    const args = ["repair", "change", put(`${home}/error-loop.md`, withThreshold(4)), ...targets(LOOPING)];
    expect(await json(home, args)).toMatchObject({
      accepted: true,
      written: false,
      diff: expect.stringMatching(/^\+.*value: 4/m),
    });
    expect(fs.existsSync(userFolder(home))).toBe(false);
    expect(await json(home, [...args, "--apply"])).toMatchObject({ tier: 3, written: true, backup: null });
    expect(fs.readFileSync(`${ROOT}/runbooks/error-loop.md`, "utf8")).toBe(original);
    put(`${home}/error-loop.md`, withThreshold(5));
    expect(fs.readFileSync((await json(home, [...args, "--apply"])).backup, "utf8")).toBe(withThreshold(4));
    expect(await json(home, ["runbook", "show", "error-loop"])).toMatchObject({
      source: "user",
      text: withThreshold(5),
    });
  });

  test.each([
    ["error-loop.md", withThreshold(99), targets(LOOPING), "no check trips on the broken"],
    ["error-loop.md", matching("{ tool: Bash }"), targets(LOOPING), "trips on the healthy"],
    ["error-loop.md", withThreshold(4), ["--broken", LOOPING], "must pass both"],
    ["error-loop.md", original, targets(LOOPING), "does not differ"],
    ["other.md", original, targets(LOOPING), "there is no runbook other"],
  ])("%#: %s is refused even with --apply", async (name, text, given, reason) => {
    const home = homeWith(...SCENARIOS);
    await expectRefusal(home, ["change", put(`${home}/${name}`, text), ...given, "--apply"], reason);
  });
});

describe("tier 4: the skill and the code", () => {
  const code = (after) => patchOf("src/double.js", OLD_CODE, after);
  const FIX = code(NEW_CODE);
  const RESTYLED = code("export const double=n=>n*2 // twice");
  const OTHER = code("export const double = (n) => n + n;");
  const READER = FIX + patchOf("src/agents/codex/read.js", "export const key = 'old';", "export const key = 'new';");
  const PAGE = patchOf("skill/references/data-model-codex.md", "The key is old.", "The key is new.");

  function setUp(patches) {
    const home = tempDir();
    const source = tinyCheckout(`${home}/source`);
    const files = patches.map((patch, index) => put(`${home}/${index}.patch`, patch));
    return { home, source, args: ["propose", ...files, "--source", source] };
  }

  test("code that wins the vote and passes becomes a patch and a report, and is not applied", async () => {
    const { home, source, args } = setUp([OTHER, FIX, RESTYLED]);
    const before = fingerprint(`${source}/src`);
    const { candidates, steps, patch, report } = await json(home, ["repair", ...args], { env });
    expect(candidates.map(({ agrees }) => agrees)).toEqual([false, true, true]);
    expect(steps.map(({ passed }) => passed)).toEqual([true, true]);
    expect(fingerprint(`${source}/src`)).toBe(before);
    expect(fs.readFileSync(report, "utf8")).toContain("`npm test` passed");
    execFileSync("git", ["apply", patch], { cwd: source });
    expect(fs.readFileSync(`${source}/src/double.js`, "utf8")).toBe(`${NEW_CODE}\n`);
    expect((await run(home, ["repair", ...args, "--apply"])).status).toBe(2);
  });

  test("tests need not agree, and the reviewer is told of one that was weakened", async () => {
    const weaken =
      '--- a/test/double.js\n+++ b/test/double.js\n@@ -2 +1,0 @@\n-if (double(5) !== 10) throw "not doubled";\n';
    const { home, args } = setUp([FIX, FIX + weaken]);
    expect((await json(home, ["repair", ...args], { env })).cautions).toContainEqual(
      expect.stringContaining("test/double.js is altered"),
    );
  });

  test("prose needs no vote and no build, and an earlier proposal is kept", async () => {
    const { home, source, args } = setUp([PAGE]);
    expect(await json(home, ["repair", ...args])).toMatchObject({ accepted: true, kind: "prose", steps: [] });
    expect(fs.readFileSync(`${source}/skill/references/data-model-codex.md`, "utf8")).toBe("The key is old.\n");
    await expectRefusal(home, args, "exists already");
  });

  test.each([
    ["its page", [READER, READER + PAGE], []],
    ["--same-format", [READER, READER], ["--same-format"]],
  ])("a change to a reader passes with %s", async (_, patches, flags) => {
    const { home, args } = setUp(patches);
    expect((await json(home, ["repair", ...args, ...flags], { env })).accepted).toBe(true);
  });

  test.each([
    ["at least two independent", [FIX + PAGE]],
    ["no two candidates agree", [FIX, OTHER]],
    ["no two candidates agree", [code("export const double = 'a b';"), code("export const double = 'ab';")]],
    ["tied", [FIX, RESTYLED, OTHER, OTHER]],
    ["update skill/references/data-model-codex.md", [READER, READER]],
    ["`npm run build` fails", [code("export const ("), code("export const (")]],
    ["not doubled", [code("export const double = () => 0;"), code("export const double = () => 0;")]],
    ["does not apply", [patchOf("src/double.js", "absent", "x")]],
    ["outside the source", [patchOf("../0.patch", "a", "b")]],
    ["not a unified diff", ["Just words."]],
  ])("is refused: %s", async (reason, patches) => {
    const { home, args } = setUp(patches);
    await expectRefusal(home, args, reason);
  });

  test("one file cannot vote twice, and a link is not written through", async () => {
    const { home, source, args } = setUp([FIX]);
    fs.symlinkSync(`${home}/0.patch`, `${home}/link.patch`);
    await expectRefusal(home, [...args, "link.patch"], "given twice");
    fs.renameSync(`${source}/src`, `${home}/elsewhere`);
    fs.symlinkSync(`${home}/elsewhere`, `${source}/src`);
    await expectRefusal(home, args, "symbolic link");
  });
});
