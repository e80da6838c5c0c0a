import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { fingerprint, put } from "./support/cli.js";
import { calm, NO_PYTHON, PYTHON, projectWith, WIPE } from "./support/remedies.js";
import { ask, codexRecords, edit, logPath, say, sh, times } from "./support/sessions.js";

const SETTINGS = ".claude/settings.local.json";
const remedyOf = async (project) => (await project.json("diagnose", "--all")).findings[0].remedy;
const screenOf = async (project, ...flags) => (await project.run(...flags)).stdout.replace(/\s+/g, " ");

describe("what is there already is not proposed", () => {
  test.each([
    ["as it was given", { "CLAUDE.md": `# Shop\n${PYTHON}\n` }],
    ["wrapped and marked up", { "CLAUDE.md": "* **python** is not installed\r\n  here. Use python3\r\n" }],
    ["in other words", { "CLAUDE.md": "- Call python3, never python.\n" }],
    ["as UTF-16", { "CLAUDE.md": Buffer.from(`\uFEFF${PYTHON}`, "utf16le") }],
    ["in an import", { "CLAUDE.md": "See @AGENTS.md\n", "AGENTS.md": PYTHON }],
    ["in the user's own file", { "../.claude/CLAUDE.md": PYTHON }],
  ])("a line %s", async (_, files) => {
    const project = projectWith(NO_PYTHON);
    for (const [name, content] of Object.entries(files)) project.write(name, content);
    expect((await remedyOf(project)).effect.verdict).toBe("too_early");
    expect(await screenOf(project, "--details")).not.toContain("Add to");
    expect(await screenOf(project)).toMatch(/^Nothing needs action.*too early to tell \(3 in 3 turns, then 0 in 0\)/);
  });

  test.each([
    ["in a comment", { "CLAUDE.md": `<!-- ${PYTHON} -->` }],
    ["about something else", { "CLAUDE.md": "Scripts run under python3. No Python package may be added." }],
    ["in a file that the agent does not load", { "CLAUDE.md": "# Shop", "AGENTS.md": PYTHON }],
  ])("but a line %s is", async (_, files) => {
    const project = projectWith(NO_PYTHON);
    for (const [name, content] of Object.entries(files)) project.write(name, content);
    expect(await remedyOf(project)).toEqual({ target: "CLAUDE.md", text: PYTHON });
  });

  test.each([{ ask: ["Bash(git reset:*)"] }, { deny: ["Bash(git reset --hard *)"] }])(
    "a rule such as %j, though the harm still needs action",
    async (permissions) => {
      const project = projectWith(WIPE);
      project.write(".claude/settings.json", JSON.stringify({ permissions }));
      expect((await project.fix()).remedies.map(({ state }) => state)).toEqual(["applied"]);
      expect(await screenOf(project)).toMatch(/^1 problem in 1 session.*It has been in \.claude\/settings\.json since/);
    },
  );
});

describe("the digest says what came of a remedy", () => {
  test("that was pasted by hand, also once its trouble is out of scope and its file has been edited", async () => {
    const project = projectWith(NO_PYTHON, calm(7));
    project.write("CLAUDE.md", PYTHON, 5);
    project.add(calm(4), 3);
    const before = fingerprint(project.home);
    expect(await screenOf(project, "--all")).toContain("too early to tell (3 in 10 turns, then 0 in 4)");
    expect(fingerprint(project.home)).toBe(before);
    project.write("CLAUDE.md", `# Shop\n${PYTHON}`);
    project.add(calm(16), 1);
    expect(await screenOf(project)).toMatch(
      /^No problems found.*A program is missing \(python\): worked \(3 in 10 turns, then 0 in 20\)/,
    );
    expect((await remedyOf(project)).effect).toEqual({
      since: expect.any(String),
      before: { times: 3, turns: 10 },
      after: { times: 0, turns: 20 },
      verdict: "worked",
    });
  });

  test("that was pasted before the first look, whose trouble is older than the period", async () => {
    const project = projectWith(NO_PYTHON);
    project.write("CLAUDE.md", PYTHON, 9);
    project.add(calm(12), 1);
    expect(await screenOf(project)).toContain("worked (3 in 3 turns, then 0 in 12)");
  });

  test("that was proposed once, and pasted long before the next look", async () => {
    const project = projectWith();
    project.add(NO_PYTHON, 25);
    await project.json("diagnose");
    project.write("CLAUDE.md", PYTHON, 20);
    project.add(calm(12), 1);
    expect(await screenOf(project)).toContain("worked (3 in 3 turns, then 0 in 12)");
  });

  test("whose error goes on too seldom to be a finding", async () => {
    const project = projectWith(NO_PYTHON);
    project.write("CLAUDE.md", PYTHON, 9);
    for (const daysOld of [1, 2, 3, 4, 5, 6]) project.add(NO_PYTHON.slice(0, 8), daysOld);
    expect(await screenOf(project)).toContain("did not work (3 in 3 turns, then 12 in 12)");
  });

  test("whose trouble goes on in a session from before it", async () => {
    const project = projectWith(NO_PYTHON);
    project.write("CLAUDE.md", PYTHON, 5);
    project.add([...calm(1), ask("Back again.", { pause: 6 * 86_400 }), ...NO_PYTHON], 1);
    expect(await screenOf(project)).toMatch(/^1 problem.*came back in spite of it/);
  });

  test("that --apply wrote, counting no session that was running by then", async () => {
    const project = projectWith(NO_PYTHON);
    await project.fix("--apply");
    project.add([...calm(1), ...NO_PYTHON.map((step) => ({ ...step, pause: 3600 }))], -0.5);
    project.add(calm(12), -1);
    fs.rmSync(`${project.home}.cache`, { recursive: true, force: true });
    expect((await project.json("diagnose", "--brief")).remedies).toMatchObject([
      { text: PYTHON, effect: { after: { times: 0, turns: 12 }, verdict: "worked" } },
    ]);
  });

  test("from the first log that shows it, where the agent logs its instructions", async () => {
    const project = projectWith();
    const [meta, ...rest] = codexRecords(NO_PYTHON);
    const text = `# AGENTS.md instructions for ${project.folder}\n\n<INSTRUCTIONS>\n${PYTHON}\n</INSTRUCTIONS>`;
    const loaded = { ...meta, type: "response_item", payload: { type: "message", role: "user", content: [{ text }] } };
    put(logPath(project.home, "codex"), [
      { ...meta, payload: { ...meta.payload, cwd: project.folder } },
      loaded,
      ...rest,
    ]);
    project.write("AGENTS.md", PYTHON);
    expect((await remedyOf(project)).effect).toMatchObject({ since: meta.timestamp, verdict: "ineffective" });
  });
});

describe("a trouble that came back in spite of its remedy", () => {
  test("goes from a line to a rule, and from asking to refusing", async () => {
    const project = projectWith(WIPE);
    project.write(
      "CLAUDE.md",
      "Run `git status` first, and ask before any command that discards changes that you did not make.",
      5,
    );
    project.add(WIPE, 1);
    expect(await screenOf(project)).toMatch(
      /came back in spite of it: 1 in 1 turn, then 1 in 1\. Step up Add to \.claude.*"ask"/,
    );
    expect((await project.fix()).remedies.map(({ target, state }) => [target, state])).toEqual([
      ["CLAUDE.md", "ineffective"],
      [SETTINGS, "proposed"],
    ]);
    await project.fix("--apply");
    project.add(WIPE, -1);
    expect(await remedyOf(project)).toMatchObject({
      effect: { verdict: "ineffective" },
      next: { text: expect.stringContaining('"deny"') },
    });
  });

  test("goes from a line to the hook, which is not proposed once it is installed", async () => {
    const unchecked = [
      ask(),
      sh("npm test", "9 passed"),
      say(),
      ...times(3, (n) => [ask(), edit("cart.ts", `v${n}`), say()]),
    ];
    const project = projectWith(unchecked);
    project.write("CLAUDE.md", "- Always run `npm test` before you finish.\n", 20);
    expect((await remedyOf(project)).next).toMatchObject({ target: "hook" });
    await project.json("hook", "install", "claude-code", "--steer");
    expect(await remedyOf(project)).toMatchObject({ target: "hook", effect: { verdict: "too_early" } });
  });

  test("goes from a line to installing what is missing", async () => {
    const project = projectWith(NO_PYTHON);
    project.write("CLAUDE.md", PYTHON, 20);
    expect(await screenOf(project)).toMatch(/^1 problem.*in spite of it: 3 in 3 turns since.*Step up Install python\./);
  });
});

test("the turns of a subagent do not count for a remedy, even if its parent's log is gone", async () => {
  const project = projectWith(NO_PYTHON);
  project.write("CLAUDE.md", PYTHON, 5);
  project.add(calm(12), 1);
  const [folder] = fs.readdirSync(`${project.home}/.claude/projects`);
  const sessions = `${project.home}/.claude/projects/${folder}`;
  put(`${sessions}/gone/subagents/agent-a9b2c3d.jsonl`, fs.readFileSync(`${sessions}/s1.jsonl`, "utf8"));
  fs.rmSync(`${sessions}/s1.jsonl`);
  expect((await remedyOf(project)).effect).toMatchObject({ verdict: "too_early", after: { turns: 0 } });
});
