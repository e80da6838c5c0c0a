import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { filesUnder, fingerprint, homeWith, json, put, ROOT, run, tempDir } from "./support/cli.js";
import {
  documentedRunbook,
  FAILED_COMMIT,
  HEALTHY,
  LOOPING,
  NEW_CODE,
  OLD_CODE,
  patchOf,
  SCENARIOS,
  skillPage,
  tinyCheckout,
} from "./support/runbooks.js";

const PAGES = filesUnder(`${ROOT}/skill`).map((file) => path.relative(`${ROOT}/skill`, file));
const actionsOf = ({ targets }) => Object.fromEntries(targets[0].files.map(({ name, action }) => [name, action]));

describe("the pages", () => {
  const VALUES = { SESSION: LOOPING, HEALTHY, BROKEN: FAILED_COMMIT, CHECKOUT: "source" };
  const filled = (text) => text.replace(/\b(?:SESSION|HEALTHY|BROKEN|CHECKOUT)\b/g, (name) => VALUES[name]);

  /** The files that the pages tell their reader to write. */
  function writeDrafts(home) {
    put(`${home}/failed-commit.md`, documentedRunbook());
    put(`${home}/error-loop.md`, `${fs.readFileSync(`${ROOT}/runbooks/error-loop.md`)}- One more step.\n`);
    put(`${home}/findings.json`, filled(/```json\n(.*?)```/s.exec(skillPage("references/finding-contract.md"))[1]));
    put(`${home}/wording.patch`, patchOf("skill/references/data-model-codex.md", "The key is old.", "It is old."));
    for (const name of ["first", "second"]) put(`${home}/${name}.patch`, patchOf("src/double.js", OLD_CODE, NEW_CODE));
  }

  test.each(PAGES)("every command in %s runs", async (page) => {
    const home = homeWith(...SCENARIOS);
    tinyCheckout(`${home}/source`);
    const shown = skillPage(page).match(/(?<=^ *|[`"])agent-doctor [^`"\n]+/gm);
    expect(shown.length).toBeGreaterThan(0);
    const env = { CLAUDE_CODE_SESSION_ID: LOOPING, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` };
    for (const command of shown) {
      if (!page.includes("writing") || command.includes("runbook check")) writeDrafts(home);
      const { status, stderr } = await run(home, filled(command.replace("<selector>", "SESSION")).split(" ").slice(1), {
        env,
      });
      expect(status, `${command}\n${stderr}`).toBe(0);
    }
  });

  test("SKILL.md is short and in the Agent Skills format, and every page is reached by a link", () => {
    const { name, description } = parse(skillPage("SKILL.md").split("---\n")[1]);
    expect([name, description.length <= 1024]).toEqual(["agent-doctor", true]);
    expect(skillPage("SKILL.md")).toMatch(/^---\nname: /);
    expect(skillPage("SKILL.md").split("\n").length).toBeLessThan(120);
    const linksOf = (page) => [...skillPage(page).matchAll(/\]\((.+?)\)/g)].map(([, to]) => path.join(page, "..", to));
    expect([...new Set(["SKILL.md", ...PAGES.flatMap(linksOf)])].sort()).toEqual(PAGES);
  });

  test("each bundled runbook and category is among the failure modes, and each agent has a page", async () => {
    const { runbooks } = await json(tempDir(), ["runbook", "list"]);
    for (const word of runbooks.flatMap(({ name, categories }) => [name, ...categories]))
      expect(skillPage("references/failure-modes.md")).toContain(`\`${word}\``);
    for (const { runtime } of (await json(tempDir(), ["check"])).runtimes)
      expect(PAGES).toContain(`references/data-model-${runtime}.md`);
  });
});

describe("skill install", () => {
  const install = (home, ...args) => json(home, ["skill", "install", ...args]);

  test.each([
    ["claude-code", ".claude"],
    ["codex", ".codex"],
    ["muse", ".config/muse"],
    ["serf", ".config/evener"],
  ])("puts a working skill where %s looks, and takes it away again", async (agent, root) => {
    const home = tempDir();
    const folder = `${home}/${root}/skills/agent-doctor`;
    expect((await install(home, agent)).targets[0].path).toBe(folder);
    const { checks } = (await json(home, ["check", agent])).runtimes[0];
    expect(checks.find(({ layer }) => layer === "skills")).toMatchObject({
      status: "ok",
      detail: expect.stringContaining("1"),
    });
    const version = execFileSync(`${folder}/scripts/agent-doctor`, ["--version"], {
      env: { PATH: home },
      encoding: "utf8",
    });
    expect(version).toBe((await run(home, ["--version"])).stdout);
    await json(home, ["skill", "uninstall"]);
    expect(fs.existsSync(folder)).toBe(false);
  });

  test("takes only the agents that are there, and a dry run writes nothing", async () => {
    expect((await run(tempDir(), ["skill", "install"])).stderr).toContain("found no agent");
    const home = homeWith("codex/ok-fork");
    const before = fingerprint(home);
    expect((await install(home, "--dry-run")).targets.map(({ runtime }) => runtime)).toEqual(["codex"]);
    expect(fingerprint(home)).toBe(before);
  });

  test("updates what it wrote, and never touches a user's edit", async () => {
    const home = tempDir();
    const folder = (await install(home, "codex")).targets[0].path;
    const receipt = JSON.parse(fs.readFileSync(`${folder}/.installed.json`, "utf8"));
    for (const name of ["references/data-model.md", "references/retired.md", "../outside.md"]) {
      put(`${folder}/${name}`, "an older version");
      receipt.files[name] = createHash("sha256").update("an older version").digest("hex");
    }
    put(`${folder}/.installed.json`, JSON.stringify(receipt));
    const mine = [put(`${folder}/SKILL.md`, "mine"), put(`${folder}/references/notes.md`, "mine")];
    expect(actionsOf(await install(home))).toMatchObject({
      "SKILL.md": "kept",
      "references/data-model.md": "updated",
      "references/retired.md": "removed",
      "references/failure-modes.md": "unchanged",
    });
    expect(actionsOf(await json(home, ["skill", "uninstall"]))["SKILL.md"]).toBe("kept");
    expect(filesUnder(folder)).toEqual([`${folder}/.installed.json`, ...mine]);
    for (const file of mine) expect(fs.readFileSync(file, "utf8")).toBe("mine");
    expect(fs.existsSync(`${folder}/../outside.md`)).toBe(true);
  });

  test.each(["install", "uninstall"])("%s leaves another's skill of the same name alone", async (verb) => {
    const home = tempDir();
    put(`${home}/.claude/skills/agent-doctor/SKILL.md`, "theirs");
    const before = fingerprint(home);
    const { status, stdout } = await run(home, ["skill", verb]);
    expect([status, stdout, fingerprint(home)]).toEqual([1, expect.stringContaining("Left alone"), before]);
  });

  test("one agent's unusable folder does not stop the next", async () => {
    const home = homeWith("codex/ok-fork");
    put(`${home}/.claude/skills`, "a file");
    const { status, stdout } = await run(home, ["skill", "install", "--json"]);
    expect([status, ...JSON.parse(stdout).targets.map(({ refusal }) => refusal)]).toEqual([
      1,
      expect.stringContaining("not a folder"),
      null,
    ]);
  });
});
