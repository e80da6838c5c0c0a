import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { filesUnder, fingerprint, json, put } from "./support/cli.js";
import { lacking, NO_PYTHON, PYTHON, projectWith, WIPE } from "./support/remedies.js";
import { ask, codexRecords, edit, logPath, say, sh, times } from "./support/sessions.js";

const SETTINGS = ".claude/settings.local.json";
const RULE = "Bash(git reset *--hard*)";
const NO_TIMEOUT = lacking("timeout", "gtimeout");
const addCodexSession = ({ home, folder }, story) =>
  put(logPath(home, "codex"), JSON.parse(JSON.stringify(codexRecords(story)).replaceAll("/work/shop", folder)));
const statesOf = ({ remedies }) => remedies.map(({ category, state }) => `${category} ${state}`);

test("the list shows each edit, writes nothing, and gives the command that does", async () => {
  const project = projectWith(NO_PYTHON, WIPE);
  const before = fingerprint(project.home);
  const { remedies, apply_command } = await project.fix();
  expect(remedies).toMatchObject([
    { id: expect.any(String), category: "work_discarded", target: SETTINGS, state: "proposed" },
    { category: "recurring_error", target: "CLAUDE.md", text: PYTHON, state: "proposed" },
  ]);
  const { stdout } = await project.run("fix", "--remedies");
  expect(stdout).toContain(`+- ${PYTHON}`);
  expect(stdout).toMatch(/^\+ +"Bash\(git reset \*--hard\*\)"/m);
  expect(fingerprint(project.home)).toBe(before);
  expect((await project.run(...apply_command.split(" ").slice(1))).status).toBe(0);
  expect(JSON.parse(project.read(SETTINGS))).toEqual({ permissions: { ask: [RULE] } });
});

test("plain fix --apply writes no remedy", async () => {
  const project = projectWith(NO_PYTHON);
  expect((await project.run("fix", "--apply")).stdout).toBe("Nothing to mend in the settings.\n");
  expect(filesUnder(project.folder)).toEqual([]);
});

test("--apply can be run twice, and --undo removes the files and folders that it made", async () => {
  const project = projectWith(NO_PYTHON, WIPE);
  const applied = ["work_discarded applied", "recurring_error applied"];
  expect(statesOf(await project.fix("--apply"))).toEqual(applied);
  const once = fingerprint(project.folder);
  expect(statesOf(await project.fix("--apply"))).toEqual(applied);
  expect(fingerprint(project.folder)).toBe(once);
  for (const _ of [1, 2]) await project.fix("--undo");
  expect(fs.readdirSync(project.folder)).toEqual([]);
  expect(statesOf(await project.fix())).toEqual(["work_discarded proposed", "recurring_error proposed"]);
});

describe.each([
  ["CLAUDE.md", ["", "# Shop\n", "# Shop", "\uFEFF# Shop\r\n\r\n- Be brief.\r\n", "a\r\nb", "a\rb\r", "a\n\n\n"]],
  [
    SETTINGS,
    [
      "",
      "{}",
      "{\n}\n",
      '{"model":"opus"}',
      '{ "permissions": { "ask": [ ] } }',
      '\uFEFF{\r\n\t"permissions": {\r\n\t\t"allow": ["Bash(ls)"]\r\n\t}\r\n}\r\n',
      '{\n  "permissions": {\n    "ask": [\n      "WebFetch"\n    ]\n  }\n}',
    ],
  ],
])("%s", (name, contents) => {
  const merging = [ask("Tidy up."), sh("gh pr merge 7"), say()];

  test.each(contents)("that holds %j comes back byte for byte, in either order", async (content) => {
    const project = projectWith(...(name === SETTINGS ? [WIPE, merging] : [NO_PYTHON, NO_TIMEOUT]));
    project.write(name, content);
    for (const order of ["slice", "reverse"]) {
      const { remedies } = await project.fix("--apply");
      expect((await project.fix()).remedies.map(({ state }) => state)).toEqual(["applied", "applied"]);
      expect(/(?<!\r)\n/.test(project.read(name)) && content.includes("\r\n")).toBe(false);
      for (const { id } of remedies[order]()) await project.fix("--undo", "--only", id);
      expect(project.read(name)).toBe(content);
    }
  });
});

test("--undo keeps what the user wrote meanwhile", async () => {
  const project = projectWith(NO_PYTHON, WIPE);
  project.write("CLAUDE.md", "# Shop");
  await project.fix("--apply");
  project.write("CLAUDE.md", `First.\n${project.read("CLAUDE.md")}\n## Mine\n`);
  project.write(SETTINGS, JSON.stringify({ permissions: { allow: ["Read"], ask: [RULE, "WebFetch"] } }));
  await project.fix("--undo");
  expect(project.read("CLAUDE.md")).toBe("First.\n# Shop\n\n## Mine\n");
  expect(project.read(SETTINGS)).toBe('{"permissions":{"allow":["Read"],"ask":["WebFetch"]}}');
});

test("--undo needs no log, and leaves a line that was pasted by hand", async () => {
  const project = projectWith(NO_PYTHON, WIPE);
  project.write("CLAUDE.md", PYTHON);
  await project.fix("--apply");
  fs.rmSync(`${project.home}/.claude`, { recursive: true });
  await project.fix("--undo");
  expect(filesUnder(project.folder)).toEqual([`${project.folder}/CLAUDE.md`]);
  expect(project.read("CLAUDE.md")).toBe(PYTHON);
});

test("--only takes ids and categories, and refuses others", async () => {
  const project = projectWith(NO_PYTHON, WIPE);
  await project.fix("--apply", "--only", "recurring_error");
  expect(statesOf(await project.fix())).toEqual(["work_discarded proposed", "recurring_error applied"]);
  expect(await project.run("fix", "--remedies", "--apply", "--only", "abc")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no remedy "abc"'),
  });
});

test("--expect refuses once a file has changed", async () => {
  const project = projectWith(NO_PYTHON);
  const { plan } = await project.fix();
  project.write("CLAUDE.md", "New.\n");
  expect((await project.run("fix", "--remedies", "--apply", "--expect", plan)).status).toBe(1);
  expect(project.read("CLAUDE.md")).toBe("New.\n");
});

test("a link and a mode stay, and two agents that share a file get one line", async () => {
  const project = projectWith(NO_PYTHON);
  addCodexSession(project, NO_PYTHON);
  project.write("AGENTS.md", "# Shop\n");
  fs.chmodSync(`${project.folder}/AGENTS.md`, 0o640);
  fs.symlinkSync("AGENTS.md", `${project.folder}/CLAUDE.md`);
  await project.fix("--apply");
  expect(project.read("AGENTS.md").split(PYTHON)).toHaveLength(2);
  await project.fix("--undo");
  expect([fs.readlinkSync(`${project.folder}/CLAUDE.md`), project.read("AGENTS.md")]).toEqual([
    "AGENTS.md",
    "# Shop\n",
  ]);
  expect(fs.statSync(`${project.folder}/AGENTS.md`).mode & 0o777).toBe(0o640);
});

test("no new CLAUDE.md silences the AGENTS.md that Claude Code loads", async () => {
  const project = projectWith(NO_PYTHON);
  project.write("AGENTS.md", "# Shop\n");
  await project.fix("--apply");
  expect(fs.readdirSync(project.folder)).toEqual(["AGENTS.md"]);
  expect(project.read("AGENTS.md")).toContain(PYTHON);
});

test.each([
  ["CLAUDE.md", Buffer.from("\uFEFF# Shop", "utf16le"), "UTF-16"],
  ["CLAUDE.md", Buffer.from("# Caf\xe9", "latin1"), "not valid UTF-8"],
  [SETTINGS, '{ "model": "opus" "env": {} }', "a comma is missing at line 1"],
  [SETTINGS, '{ "model": "opus", }', "a trailing comma"],
  [SETTINGS, '{ "permissions": { "ask": "all" } }', "permissions.ask must be a list"],
  [SETTINGS, '{ "permissions": {}, "permissions": {} }', "a key twice"],
])("%s that cannot take an edit is left alone, with the cause", async (name, content, cause) => {
  const project = projectWith(NO_PYTHON, WIPE);
  project.write(name, content);
  const { status, stdout } = await project.run("fix", "--remedies", "--apply", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).remedies.flatMap(({ fault }) => fault ?? [])).toEqual([
    expect.stringMatching(`${name} was left alone: .*${cause}`),
  ]);
  expect(fs.readFileSync(`${project.folder}/${name}`)).toEqual(Buffer.from(content));
  expect(filesUnder(project.folder)).toHaveLength(2);
});

describe("--apply leaves to the user", () => {
  const leftOf = async (project) => {
    const before = fingerprint(project.home);
    const { remedies } = await project.fix("--apply");
    expect(fingerprint(project.home)).toBe(before);
    return remedies.map(({ state, by_hand }) => `${state}: ${by_hand}`);
  };

  test("a rule that allows more", async () => {
    const refusal = "Permission to use Bash with command npm test has been denied.";
    const project = projectWith([ask(), sh("npm test", refusal, 1, { neverRan: true }), say()]);
    expect(await leftOf(project)).toEqual([expect.stringContaining("proposed: it lets the agent do more")]);
  });

  test("a link to another kind of file", async () => {
    const project = projectWith(NO_PYTHON);
    fs.symlinkSync(put(`${project.home}/.profile`, "# mine\n"), `${project.folder}/CLAUDE.md`);
    expect(await leftOf(project)).toEqual([expect.stringContaining("link to another kind of file")]);
  });

  test.each([
    [SETTINGS, '{ "permissions": { "defaultMode": "bypassPermissions" } }'],
    [SETTINGS, '{ "env": { "ANTHROPIC_BASE_URL": "http://localhost" } }'],
    ["package.json", '{ "permissions": { "ask": ["x"] } }'],
    ["../CLAUDE.md", "Be brief."],
    ["docs/notes.md", "Be brief."],
  ])("what a project's runbook would put into %s: %s", async (target, text) => {
    const project = projectWith([ask(), sh("ls"), say()]);
    const check = {
      title: "T",
      category: "own",
      severity: "medium",
      match: { command: "ls" },
      metric: "match.count",
      op: ">=",
      value: 1,
      remedy: { target, text },
    };
    const parts = [
      "# Own",
      "A check.",
      "## HEALTHY",
      "None.",
      "## INSPECT",
      "Look.",
      "## CLASSIFY",
      `\`\`\`yaml\naudit: ${JSON.stringify([check])}\n\`\`\``,
    ];
    project.write(".agent-doctor/runbooks/own.md", parts.join("\n\n"));
    expect(await leftOf(project)).toEqual([expect.stringMatching(/^proposed: (?!undefined)/)]);
  });
});

test("the hook comes before the line that asks for the same, which --apply can write", async () => {
  const project = projectWith([
    ask(),
    sh("npm test", "9 passed"),
    say(),
    ...times(3, (n) => [ask(), edit("cart.ts", `v${n}`), say()]),
  ]);
  expect((await project.fix("--apply")).remedies).toMatchObject([
    { target: "hook", text: "agent-doctor hook install claude-code --steer", state: "proposed" },
    { target: "CLAUDE.md", text: expect.stringContaining("`npm test`"), state: "applied" },
  ]);
});

test("from a subfolder it takes the workspace above, and no other project's remedies", async () => {
  const { home, folder } = projectWith(NO_PYTHON);
  for (const place of [`${folder}/src`, `${home}/blog`]) fs.mkdirSync(place);
  expect(await json(home, ["fix", "--remedies"], { cwd: `${folder}/src` })).toMatchObject({
    workspace: folder,
    remedies: [{ text: PYTHON }],
  });
  expect((await json(home, ["fix", "--remedies"], { cwd: `${home}/blog` })).remedies).toEqual([]);
});

test("the journal has a version, and one of another is refused by name", async () => {
  const project = projectWith(NO_PYTHON);
  await project.fix("--apply");
  const [journal] = filesUnder(`${project.home}/.local/state/agent-doctor/remedies`);
  const content = JSON.parse(fs.readFileSync(journal, "utf8"));
  expect(content).toMatchObject({ format: "agent-doctor-remedies", version: 1 });
  put(journal, JSON.stringify({ ...content, version: 2 }));
  expect(await project.run("fix", "--remedies", "--undo")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(journal),
  });
  expect((await project.json("diagnose")).unreadable).toMatchObject([{ path: journal }]);
});

test("a key for Codex goes before the first table, and not over a value of the user's", async () => {
  const project = projectWith();
  const growing = times(150, (n) => sh(`cat f${n}`, "text", 0, { usage: { input: 5000, cached: 150_000 + 5000 * n } }));
  addCodexSession(project, [ask(), ...growing, say()]);
  const config = "[features]\r\napps = false";
  project.write(".codex/config.toml", config);
  expect((await project.fix("--apply")).remedies).toMatchObject([{ category: "context_waste", needs_trust: true }]);
  expect(project.read(".codex/config.toml")).toBe(`model_auto_compact_token_limit = 170000\r\n${config}`);
  expect(statesOf(await project.fix())).toEqual(["context_waste applied"]);
  await project.fix("--undo");
  expect(project.read(".codex/config.toml")).toBe(config);
  project.write(".codex/config.toml", "model_auto_compact_token_limit = 900000\n");
  expect((await project.fix()).remedies[0].fault).toContain("it sets that key already");
  project.write(".codex/config.toml", "model_auto_compact_token_limit = 150000\n");
  expect(statesOf(await project.fix())).toEqual(["context_waste applied"]);
});

test("a rule that refuses is written only when it is named", async () => {
  const project = projectWith(WIPE);
  project.write(".claude/settings.json", '{ "permissions": { "ask": ["Bash(git reset:*)"] } }', 20);
  const [, stepUp] = (await project.fix("--apply")).remedies;
  expect(stepUp).toMatchObject({ state: "proposed", by_hand: expect.stringContaining(`--only ${stepUp.id}`) });
  await project.fix("--apply", "--only", stepUp.id);
  expect(JSON.parse(project.read(SETTINGS))).toEqual({ permissions: { deny: [RULE] } });
});

test.each([
  [["../AGENTS.md"], "AGENTS.md"],
  [["AGENTS.md", "../.claude/CLAUDE.md"], "AGENTS.md"],
  [["AGENTS.md", "CLAUDE.local.md"], "CLAUDE.md"],
  [["AGENTS.md", "../CLAUDE.md"], "CLAUDE.md"],
  [[".claude/CLAUDE.md"], ".claude/CLAUDE.md"],
])("beside %j, a line for Claude Code goes into %s", async (files, target) => {
  const project = projectWith(NO_PYTHON);
  for (const name of files) project.write(name, "# Shop\n");
  expect((await project.fix()).remedies).toMatchObject([{ target }]);
});

test("no line is added to a file that the agent does not read to its end", async () => {
  const project = projectWith(NO_PYTHON);
  const text = "A rule.\n".repeat(600_000);
  project.write("CLAUDE.md", text);
  const { stdout, stderr } = await project.run("fix", "--remedies", "--apply");
  expect(stdout + stderr).toMatch(/larger\s+than\s+4\s+MiB/);
  expect(project.read("CLAUDE.md").length).toBe(text.length);
});

test("--undo finds a line that a formatter has changed, and says so where it cannot", async () => {
  const project = projectWith(NO_PYTHON);
  project.write("CLAUDE.md", "# Shop\n");
  await project.fix("--apply");
  const applied = project.read("CLAUDE.md");
  project.write("CLAUDE.md", applied.replace("- `python`", "Mind: `python`"));
  expect(await project.run("fix", "--undo")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/edited\s+since/),
  });
  project.write("CLAUDE.md", applied.replace("- `python` is", "* `python`\n  is"));
  await project.fix("--undo");
  expect(project.read("CLAUDE.md")).toBe("# Shop\n");
});

test("nothing is written into a comment, or through a link into the user's own file", async () => {
  const project = projectWith(NO_PYTHON);
  project.write("CLAUDE.md", "<!--\n## Remedies from agent-doctor\n\n-->\n");
  expect((await project.fix()).remedies[0].fault).toContain("within a comment");
  fs.rmSync(`${project.folder}/CLAUDE.md`);
  fs.symlinkSync(put(`${project.home}/.claude/CLAUDE.md`, "Mine.\n"), `${project.folder}/CLAUDE.md`);
  expect((await project.fix()).remedies[0].by_hand).toContain("all your projects");
});
