import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { envFor, filesUnder, homeWith, put, ROOT } from "../support/cli.js";
import { samplesIn } from "../support/pages.js";
import { ask, homeTelling, say, UUID } from "../support/sessions.js";
import { cloneWorkingTree, nodeFolder, npmRunner } from "./setup.js";

const LOOPS = ["claude-code/error-loop", "codex/error-loop-code-mode", "muse/error-loop", "serf/evener-error-loop"];
const NODES = ["Node 20", "the newest Node"];

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-doctor-install-")));
const newFolder = (name) => fs.mkdtempSync(path.join(scratch, `${name} `));
const npm = npmRunner(newFolder("home"));
const nodes = {};
let clone;
let tarball;

beforeAll(async () => {
  [nodes[NODES[0]], nodes[NODES[1]]] = await Promise.all([nodeFolder(scratch, 20), nodeFolder(scratch)]);
  clone = cloneWorkingTree(path.join(scratch, "clone"));
  const { stdout } = await npm(nodes[NODES[0]], clone, ["pack", "--json", "--pack-destination", scratch]);
  tarball = path.join(scratch, JSON.parse(stdout)[0].filename);
});
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

/** Runs a program as a shell would, with only these folders on PATH. It must succeed, and warn of nothing. */
function shell(folders, home, [program, ...args], { cwd = home, input } = {}) {
  const env = envFor(home, { PATH: folders.join(path.delimiter) });
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, input, encoding: "utf8" });
  expect({ status, stderr, error }, stdout).toEqual({ status: 0, stderr: "", error: undefined });
  return stdout;
}

const answer = (folders, home, argv) => JSON.parse(shell(folders, home, [...argv, "--json"]));
const categoriesOf = ({ findings }) => findings.map(({ category }) => category);

function leaseOfMuse(folders) {
  const home = homeWith("muse/error-loop");
  const [{ ref }] = answer(folders, home, ["agent-doctor", "diagnose", "--all"]).sessions;
  return answer(folders, home, ["agent-doctor", "lock", ref]);
}

/** All that a copy of the tool must do, whatever it was installed from. `folders` gives its PATH. */
function itWorks(folders) {
  test.each(LOOPS)("agent-doctor diagnoses %s", (scenario) => {
    const diagnosis = answer(folders(), homeWith(scenario), ["agent-doctor", "diagnose", "--all"]);
    expect(categoriesOf(diagnosis)).toEqual(["error_loop"]);
  });

  test.each([
    ["serf-doctor", "serf/serf-error-loop", "provider_error"],
    ["evener-doctor", "serf/evener-error-loop", "error_loop"],
  ])("%s audits with a bundled runbook", (bin, scenario, category) => {
    const audit = answer(folders(), homeWith(scenario), [
      bin,
      "audit",
      "--runbook",
      "error-loop",
      "--since",
      "200000h",
    ]);
    expect(categoriesOf(audit)).toContain(category);
  });

  test("it has every runbook, and reads a user's", () => {
    const home = homeWith();
    put(`${home}/.config/agent-doctor/runbooks/mine.md`, fs.readFileSync(`${ROOT}/runbooks/error-loop.md`));
    const { runbooks } = answer(folders(), home, ["agent-doctor", "runbook", "list"]);
    const names = runbooks.map(({ name }) => `${name}.md`);
    expect(names.sort()).toEqual([...fs.readdirSync(`${ROOT}/runbooks`), "mine.md"].sort());
  });

  test("it shows the README's harm, digest and remedy that worked, from its own examples", () => {
    const home = homeWith(LOOPS[0]);
    for (const { args, pattern } of samplesIn("README.md"))
      expect(shell(folders(), home, ["agent-doctor", ...args])).toMatch(pattern);
    expect(shell(folders(), homeWith(), ["agent-doctor"])).toMatch(
      /EXAMPLE sessions.*A failing test was silenced.*keeps coming back.*A program is missing \(python\): worked/s,
    );
  });

  test("it has the task for a second opinion", () => {
    const home = homeTelling([ask(), say()], ["claude-code"]);
    expect(answer(folders(), home, ["agent-doctor", "review", UUID, "--packet"]).task).toContain("# Your task");
  });

  test("it installs the whole skill, whose launcher needs no PATH", () => {
    const home = homeWith(LOOPS[0]);
    shell(folders(), home, ["agent-doctor", "skill", "install", "claude-code"]);
    const skill = `${home}/.claude/skills/agent-doctor`;
    for (const page of filesUnder(`${ROOT}/skill`))
      expect(fs.readFileSync(path.join(skill, path.relative(`${ROOT}/skill`, page)))).toEqual(fs.readFileSync(page));
    const diagnosis = answer([], home, [`${skill}/scripts/agent-doctor`, "diagnose", "--all"]);
    expect(categoriesOf(diagnosis)).toEqual(["error_loop"]);
  });

  test("the commands that load further files and packages find them", () => {
    const home = homeWith(...LOOPS);
    const doctor = (...args) => shell(folders(), home, ["agent-doctor", ...args]);
    doctor("report", "--all", "--out", "report.html");
    doctor("scan", ".codex", "--out", "fleet.parquet");
    doctor("bundle", "codex", "--out", "case.zip");
    const startOf = (name) => fs.readFileSync(path.join(home, name), "latin1").slice(0, 4);
    expect(["report.html", "fleet.parquet", "case.zip"].map(startOf)).toEqual(["<!do", "PAR1", "PK\x03\x04"]);
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`;
    const { result } = JSON.parse(shell(folders(), home, ["agent-doctor", "mcp"], { input }));
    expect(result.tools.map(({ name }) => name)).toContain("diagnose");
  });
}

test("the newest Node is newer than 20", () => {
  const major = shell([nodes[NODES[1]]], scratch, ["node", "-p", "parseInt(process.versions.node)"]);
  expect(Number(major)).toBeGreaterThan(20);
});

test("a global install from git without --install-links works, or says to add it and leaves nothing", async () => {
  const [node, prefix] = [nodes[NODES[0]], newFolder("prefix")];
  const { code, stderr } = await npm(node, scratch, [
    "install",
    "-g",
    "--loglevel=error",
    "--prefix",
    prefix,
    `git+file://${clone}`,
  ]).catch((failure) => failure);
  if (code)
    expect([stderr.includes("--install-links <git URL>"), filesUnder(prefix)], stderr.slice(-1500)).toEqual([true, []]);
  else expect(shell([`${prefix}/bin`, node], scratch, ["agent-doctor", "--help"])).toContain("diagnose");
});

describe.each([
  ...NODES.map((node) => ["the tarball", node, () => [tarball]]),
  ...NODES.map((node) => ["a git URL", node, () => ["--install-links", `git+file://${clone}`]]),
  ["a clone", NODES[0], () => [clone]],
])("installed globally from %s on %s", (_source, node, source) => {
  const prefix = newFolder("prefix");
  const folders = () => [`${prefix}/bin`, nodes[node]];
  beforeAll(() => npm(nodes[node], scratch, ["install", "-g", "--prefix", prefix, ...source()]));

  itWorks(folders);
  test("it probes a lock", () => expect(leaseOfMuse(folders()).lease).toBe("acquirable"));
});

describe.each(NODES)("added to a project without optional packages on %s", (node) => {
  const project = newFolder("project");
  const folders = () => [`${project}/node_modules/.bin`, nodes[node]];
  beforeAll(() => {
    put(`${project}/package.json`, '{ "type": "module" }');
    return npm(nodes[node], project, ["install", "--omit=optional", tarball]);
  });

  itWorks(folders);
  test("it cannot probe a lock, and says why", () => {
    const { lease, classification, evidence } = leaseOfMuse(folders());
    expect([lease, classification]).toEqual(["error", "unknown"]);
    expect(evidence[0]).toContain("koffi is not installed");
  });

  test("the library type-checks and runs", () => {
    const source = `
      import { diagnose, type Finding } from "agent-doctor";
      const findings: Finding[] = (await diagnose({ all: true })).findings;
      // @ts-expect-error The types are real ones, and not \`any\`.
      findings[0]?.noSuchKey;
      console.log(findings.map(({ category }) => category).join());`;
    const tsc = ["node", `${ROOT}/node_modules/typescript/bin/tsc`, "--strict", "--module", "nodenext"];
    const home = homeWith(LOOPS[0]);
    shell(folders(), home, [...tsc, put(`${project}/app.ts`, source)], { cwd: project });
    expect(shell(folders(), home, ["node", `${project}/app.js`])).toBe("error_loop\n");
  });
});
