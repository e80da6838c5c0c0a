import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fingerprint, homeWith, json, put, ROOT, run, tempDir } from "./support/cli.js";
import { documentedQueries, query } from "./support/duckdb.js";
import { anchorsIn, codeIn, linksIn, samplesIn } from "./support/pages.js";

const markdownIn = (folder, recursive) =>
  fs
    .readdirSync(path.join(ROOT, folder), { recursive })
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.posix.join(folder, ...name.split(path.sep)));
const PAGES = [...markdownIn("."), ...["docs", "prompts", "runbooks", "skill"].flatMap((one) => markdownIn(one, true))];
const SHIPPED = ["README.md", "LICENSE", ...JSON.parse(fs.readFileSync(`${ROOT}/package.json`, "utf8")).files];
const isShipped = (file) => SHIPPED.includes(file.split("/")[0]);

describe("links", () => {
  const linksThat = (isFaulty, pages) =>
    pages.flatMap((page) => linksIn(page).flatMap((link) => (isFaulty(link) ? `${page}: ${link.href}` : [])));

  test("each leads to a file, and to a heading in it", () => {
    const isBroken = ({ target, anchor }) =>
      !fs.existsSync(path.join(ROOT, target)) || (anchor !== undefined && !anchorsIn(target).includes(anchor));
    expect(linksIn("README.md").length).toBeGreaterThan(20);
    expect(linksThat(isBroken, PAGES)).toEqual([]);
  });

  test("a page in the package links only to files in the package", () => {
    expect(linksThat(({ target }) => !isShipped(target), PAGES.filter(isShipped))).toEqual([]);
  });

  test("no runbook, prompt or page of the skill cites the project's tests", () => {
    const cites = (page) => /test\/fixtures|\bsrc\/\S+\.test\.js/.test(fs.readFileSync(path.join(ROOT, page), "utf8"));
    expect(PAGES.filter((page) => /^(?:runbooks|prompts|skill)\//.test(page)).filter(cites)).toEqual([]);
  });
});

describe("samples of output", () => {
  const samples = PAGES.flatMap(samplesIn).filter(({ args }) => args.includes("--examples"));

  test("all of the README's are of the examples", () => {
    expect(codeIn("README.md", "text")).toEqual([]);
    expect(samplesIn("README.md").map(({ args }) => args.at(-1))).toEqual(Array(4).fill("--examples"));
  });

  test.each(samples)("$page shows what `$command` prints, on a machine with logs of its own", async (sample) => {
    expect((await run(homeWith("codex/provider-500"), sample.args)).stdout).toMatch(sample.pattern);
  });

  test("every sample of a command that reads sessions is of the examples", () => {
    const others = PAGES.flatMap(samplesIn).filter(({ args }) => !args.includes("--examples"));
    expect(others.map(({ command }) => command)).toEqual(["skill install"]);
    expect(PAGES.flatMap((page) => codeIn(page, "text")).filter((text) => text.includes("$ agent-doctor"))).toEqual([]);
  });

  test("the first query on the page about fleets gives the rows under it", async () => {
    const home = tempDir();
    await json(home, ["scan", "--examples", "--out", "fleet.parquet"]);
    const rows = await query(documentedQueries()["What wastes the most"], home);
    const shown = codeIn("docs/fleets.md", "text")[0].split("\n").slice(0, -1);
    const real = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(" "));
    expect(shown.map((line) => line.replace(/ +/g, " "))).toEqual(real.slice(0, shown.length));
  });

  test("the lines on the page about the library are findings of the examples", async () => {
    const { findings } = await json(tempDir(), ["--examples"]);
    expect(findings.map(({ severity, title }) => `${severity}: ${title}`)).toEqual(
      expect.arrayContaining(codeIn("docs/library.md", "text")[0].split("\n")),
    );
  });

  test.each(["2020-01-01", "2026-12-24T16:00Z", "2026-12-31", "2040-01-01"])("the README holds on %s", async (now) => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(now) });
    onTestFinished(() => vi.useRealTimers());
    const home = tempDir();
    expect(Date.parse((await json(home, ["--examples"])).diagnosed_at)).toBe(Date.parse(now));
    for (const { args, pattern } of samplesIn("README.md")) expect((await run(home, args)).stdout).toMatch(pattern);
  });

  test("the answer on the page about second opinions holds up", async () => {
    const home = tempDir();
    const answer = put(`${home}/answer.json`, codeIn("docs/second-opinion.md", "json")[0]);
    const { findings, rejected } = await json(home, ["review", "a7d2e9b0", "--examples", "--answer", answer]);
    expect(rejected).toEqual([]);
    expect(findings).toContainEqual(expect.objectContaining({ category: "wrong_approach", judgedBy: "model" }));
  });
});

describe("--examples", () => {
  test("labels its answer, and does not say that the machine has no logs", async () => {
    const home = tempDir();
    expect((await json(home, ["--examples"])).examples).toBe(true);
    expect((await run(home, ["--examples"])).stdout).toMatch(/^5 problems.*the bundled examples/s);
  });

  test.each([
    "usage 3f2a91",
    "report 3f2a91 --out -",
    "sessions",
    "transcript 3f2a91",
    "evidence 3f2a91",
    "trace 3f2a91",
    "tree 3f2a91",
    "locate 3f2a91",
    "export 3f2a91 --out -",
    "resumable 3f2a91",
    "lock 3f2a91",
    "status 3f2a91",
  ])("is taken by `%s`", async (command) => {
    const answer = await run(tempDir(), [...command.split(" "), "--examples"]);
    expect(answer).toMatchObject({ status: 0, stdout: expect.stringContaining("3f2a91c4") });
  });

  test.each(["check", "fix", "skill install", "hook install codex"])("is refused by `%s`", async (command) => {
    const answer = await run(tempDir(), [...command.split(" "), "--examples"]);
    expect(answer).toMatchObject({ status: 2, stderr: expect.stringContaining("unknown option") });
  });

  test.each([
    ["resumable", "3f2a91", "--rescue"],
    ["report", "--out", `${ROOT}/examples/new/report.html`],
    ["scan", "--out", `${ROOT}/examples/rows.csv`],
    ["diagnose", "--write-baseline", `${ROOT}/examples/baseline.json`],
  ])("%s writes nothing into the examples", async (...args) => {
    const before = fingerprint(`${ROOT}/examples`);
    const answer = await run(tempDir(), [...args, "--examples"]);
    expect(answer).toMatchObject({ status: 1, stderr: expect.stringContaining("examples are never changed") });
    expect(fingerprint(`${ROOT}/examples`)).toBe(before);
  });

  test("does not go with --state-dir", async () => {
    expect(await run(tempDir(), ["--examples", "--state-dir", "."])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("but not both"),
    });
  });

  test("any copy of such logs shows the remedy, until a later session no longer loads the line", async () => {
    const home = tempDir();
    fs.cpSync(`${ROOT}/examples`, `${home}/copy`, { recursive: true });
    const remedies = async () => (await json(home, ["--all", "--brief", "--state-dir", "copy"])).remedies;
    expect(await remedies()).toMatchObject([
      { effect: { verdict: "worked", before: { times: 6, turns: 11 }, after: { times: 0, turns: 10 } } },
    ]);
    const latest = `${home}/copy/projects/-home-dev-shop/a7d2e9b0-7c1e-4b52-9d3a-b6589fc6ab0d.jsonl`;
    put(latest, fs.readFileSync(latest, "utf8").replace("`python` is not installed here. Use `python3`.", ""));
    expect(await remedies()).toBeUndefined();
  });
});
