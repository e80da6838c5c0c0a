import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { reportOn } from "./support/check.js";
import { json, put, tempDir } from "./support/cli.js";
import { putProgram } from "./support/installs.js";
import { INSTRUCTION_CASES, SETTINGS_FILES, WORKSPACE } from "./support/instruction-cases.js";

const layerIn = ({ checks }) => checks.filter(({ layer }) => layer === "instructions");

test.each(INSTRUCTION_CASES)("$agent, case $number", async ({ agent, texts, settings, version, loaded, warns }) => {
  const files = { ...texts, "up/repo/.git/HEAD": "", ...(settings && { [SETTINGS_FILES[agent]]: settings }) };
  const prepare = (home) => version && putProgram(`${home}/a/${agent}`, `echo ${version}`);
  const report = await reportOn(agent, files, {
    cwd: WORKSPACE,
    prepare,
    vars: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  });
  const names = (list) => list.map((one) => path.relative(report.home, one.path)).sort();
  const [summary, ...gaps] = layerIn(report);
  expect(names(summary.files)).toEqual(loaded);
  expect(names(gaps.filter(({ status }) => status === "warn"))).toEqual(warns.toSorted());
});

test.each([
  ["codex", "Put project_doc_max_bytes = 65536"],
  ["serf", "No setting raises the limit"],
])("%s cuts a long file, and check says how much is lost", async (agent, remedy) => {
  const [summary, cut] = layerIn(await reportOn(agent, { "AGENTS.md": "x".repeat(38_000) }));
  expect(summary.files).toMatchObject([{ bytes: 32_768 }]);
  expect(cut.detail).toMatch(/cut after 32,768 bytes, so its last 5(\.2)? kB never reach the model/);
  expect(cut.next).toContain(remedy);
});

test("an empty override hides Codex's AGENTS.md", async () => {
  const { said } = await reportOn("codex", { "AGENTS.override.md": "", "AGENTS.md": "A rule." });
  expect(said("instructions")).toContain("Remove that file, which is empty.");
});

test.each([
  ["gemini-cli", "GEMINI.md"],
  ["muse", "AGENTS.md"],
])("%s skips the file of a folder that is not trusted", async (agent, name) => {
  const { said } = await reportOn(agent, { [`repo/${name}`]: "A rule." }, { cwd: "repo" });
  expect(said("instructions")).toContain(`"warn","detail":"~/repo/${name} is not loaded: the workspace is not trusted`);
});

test.each(["claude-code", "codex", "pi"])("%s misses nothing in a copy, a link or a loop of imports", async (agent) => {
  const text = "A rule. @AGENTS.md";
  const prepare = (home) => fs.symlinkSync("AGENTS.md", `${home}/repo/GEMINI.md`);
  const report = await reportOn(agent, { "repo/AGENTS.md": text, "repo/CLAUDE.md": text }, { cwd: "repo", prepare });
  expect(report.statuses("instructions")).toEqual(["ok"]);
});

test("an agent that was neither named nor used in the workspace draws no warning", async () => {
  const home = tempDir();
  put(`${home}/.codex/config.toml`, "");
  put(`${home}/CLAUDE.md`, "A rule.");
  put(`${home}/agents.md`, "A rule.");
  const codex = (await json(home, ["check"])).runtimes.find(({ runtime }) => runtime === "codex");
  expect(layerIn(codex).map(({ status }) => status)).toEqual(["info", "info", "info"]);
});

const CONFIG = ".codex/config.toml";
const OTHERS = { "repo/CLAUDE.md": "Another rule." };

test.each([
  [
    "codex",
    { [CONFIG]: "project_doc_max_bytes = 4", "repo/AGENTS.md": "A rule." },
    `Raise project_doc_max_bytes to 8 in ~/${CONFIG}`,
  ],
  ["codex", { ...OTHERS, "repo/AGENTS.md": "A rule." }, '"Move what is needed into ~/repo/AGENTS.md."'],
  [
    "codex",
    { ...OTHERS, [CONFIG]: "project_doc_fallback_filenames = []" },
    `to project_doc_fallback_filenames in ~/${CONFIG}`,
  ],
  ["pi", { "repo/GEMINI.md": "Another rule.", "repo/AGENTS.md": "A rule." }, "Move what is needed"],
  ["gemini-cli", OTHERS, "Set context.fileName to"],
  ["opencode", { "repo/GEMINI.md": "A rule.", "repo/opencode.json": { instructions: [] } }, "in ~/repo/opencode.json"],
])("the advice for %s with %j makes no second key, and replaces no file", async (agent, files, advice) => {
  expect((await reportOn(agent, files, { cwd: "repo" })).said("instructions")).toContain(advice);
});

test("an import may have any letters, a fence may be indented, and an alias is no import", async () => {
  const text =
    "@règles.md\n- item\n    ```md\n    @a.md\n    ```\n1. ```\n   @b.md\n   ```\n@設計.md\nSee @/lib/notes.md";
  const files = { "repo/CLAUDE.md": text, "repo/règles.md": "A", "repo/設計.md": "B" };
  const checks = layerIn(await reportOn("claude-code", files, { cwd: "repo" }));
  expect(checks).toMatchObject([{ files: { length: 3 } }]);
});

test.each([
  ["codex", "AGENTS.md"],
  ["claude-code", "CLAUDE.md"],
])("%s: a link to nothing at %s is named", async (agent, name) => {
  const prepare = (home) => fs.symlinkSync("gone.md", `${home}/repo/${name}`);
  const { said } = await reportOn(agent, {}, { cwd: "repo", prepare });
  expect(said("instructions")).toContain(`"warn","detail":"~/repo/${name} is not loaded: it is a link to nothing`);
});

test("one line that the model does not get is missed", async () => {
  const text = "A rule.\n".repeat(20);
  const files = { "repo/CLAUDE.md": text, "repo/AGENTS.md": `${text}A new one.` };
  expect((await reportOn("claude-code", files, { cwd: "repo" })).statuses("instructions")).toEqual(["ok", "warn"]);
});

test("an agent.md may be about anything", async () => {
  const { statuses } = await reportOn("codex", { "repo/agent.md": "Our agent." }, { cwd: "repo" });
  expect(statuses("instructions")).toEqual(["info", "info"]);
});
