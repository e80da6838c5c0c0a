import { expect, test } from "vitest";
import { homeWith, json, put, run, tempDir } from "../support/cli.js";
import { Log, returningSession, troubledSession } from "../support/generated.js";
import { detail, fleet, frames, keep, open, painted, press, settled, tile } from "./page.js";

const rows = (page) => page.locator("#sessions tbody tr");
const column = (page, heading) => page.locator(`#sessions [data-heading="${heading}"]`).allInnerTexts();
const status = (page) => page.locator("#sessions [role=status]").innerText();

test("5,000 sessions are grouped by cause, and can be sorted, filtered and paged", async () => {
  const page = await open(fleet(5000), ["--all"]);
  console.log("5,000 sessions: first drawn after", await page.evaluate(() => Math.round(performance.now())), "ms");
  await keep(page, "fleet");
  const firstRow = () => page.locator("#sessions tbody tr").first().innerText();
  expect(await page.locator("h1").innerText()).toBe("500 of 5,000 sessions had problems");
  expect(await page.locator("*").count()).toBeLessThan(1500);
  expect(await painted(page, "#trends", "error")).toBeGreaterThan(20);

  await page.getByRole("button", { name: "Started" }).click();
  expect(await firstRow()).toContain("2026-03-29");
  await page.getByRole("button", { name: "Started" }).click();
  expect(await firstRow()).toContain("2026-03-01");
  await page.getByRole("searchbox").fill("HAIKU project-3");
  await page.getByRole("button", { name: "Next" }).click();
  expect(await status(page)).toBe("26–50 of 238 sessions");
  await page.locator("summary", { hasText: "claim" }).first().press("Enter");
  await page.getByRole("button", { name: "List its sessions" }).click();
  expect(await status(page)).toBe("1–15 of 15 sessions");
});

function mixedHome() {
  const home = homeWith(
    "codex/error-loop-command",
    "codex/ok-v029-plain",
    "muse/error-loop",
    "claude-code/provider-auth",
  );
  troubledSession(home);
  returningSession(home);
  return home;
}

test("its counts of findings are those of diagnose, in all and for each session", async () => {
  const home = mixedHome();
  put(`${home}/.claude/settings.json`, "{ not json");
  const { findings, sessions } = await json(home, ["diagnose", "--all"]);
  const page = await open(home, ["--all"]);
  const counts = ["high", "medium", "low"].map((level) => [
    findings.filter(({ severity }) => severity === level).length,
    level,
  ]);
  const bySeverity = counts.filter(([count]) => count > 0).map((pair) => pair.join(" "));
  expect(findings.map(({ category }) => category)).toContain("config_invalid");
  expect(await tile(page, "Findings")).toBe(`Findings\n${findings.length}\n${bySeverity.join(", ")}`);

  for (const { ref } of sessions.filter(({ parent }) => !parent)) {
    const own = findings.filter(({ evidence }) => evidence.sessionRefs.includes(ref));
    await page.getByRole("searchbox").fill(ref);
    expect(await column(page, "Findings")).toEqual([String(own.length)]);
    await rows(page).locator("td").last().click();
    expect((await page.locator("article h3").allInnerTexts()).sort()).toEqual(own.map(({ title }) => title).sort());
    await page.getByRole("link", { name: "All sessions" }).click();
  }
});

test("a cause leads to a session's finding and its timeline, in the same file", async () => {
  const page = await open(mixedHome(), ["--all", "--include-text"]);
  const cause = page.locator("details", { hasText: "keeps coming back" });
  await cause.locator("summary").click();
  await cause.getByRole("link").click();
  await page.getByRole("heading", { name: "keeps coming back", level: 3 }).click();
  expect(await detail(page)).toMatch(/1 of 3.*Still wrong$/s);
  expect(await painted(page, ".lanes", "call")).toBeGreaterThan(20);
});

test("a session that is healthy, or for which there is no room, gives a command that works", async () => {
  const home = tempDir();
  const big = new Log(1).prompt("Go.").loop("make");
  for (let index = 0; index < 16_000; index++)
    big.call("Bash", { command: `echo ${index} ${"word ".repeat(130)}` }, { output: "line\n".repeat(130) });
  big.say("No luck.").save(home);
  const [small, healthy] = [troubledSession(home), new Log(2).prompt("Hello.").say("Hello.")];
  healthy.save(home);
  const page = await open(home, ["--all", "--include-text"]);
  expect(await page.locator("#sessions > p").innerText()).toMatch(/1 of the 2 sessions with findings.*up to 20 MB/);
  const commandOf = async ({ id }) => {
    await page
      .getByRole("link", { name: id.slice(0, 8) })
      .last()
      .click();
    const commands = await page.locator("#timeline .command code").allInnerTexts();
    await page.goBack();
    return commands[0];
  };
  expect(await commandOf(small)).toBeUndefined();
  expect(await commandOf(big)).toBe(`agent-doctor report claude-code:${big.id} --include-text --out session.html`);
  expect((await run(home, (await commandOf(healthy)).split(" ").slice(1))).stdout).toContain("1 session, 0 findings");
});

test("the table sorts by severity and by waste, and filters by agent", async () => {
  const page = await open(mixedHome(), ["--all"]);
  const ranks = (await column(page, "Severity")).map((word) => ["high", "medium", "low", "–"].indexOf(word));
  expect([ranks[0], ranks.at(-1)]).toEqual([0, 3]);
  expect(ranks).toEqual(ranks.toSorted());
  await page.getByRole("button", { name: /^Severity/ }).click();
  expect((await column(page, "Severity"))[0]).toBe("–");

  await press(page, "Waste");
  const wasted = (await column(page, "Waste")).map(
    (text) => (Number.parseFloat(text) || 0) * ({ k: 1e3, M: 1e6 }[text.at(-1)] ?? 1),
  );
  expect(new Set(wasted).size).toBeGreaterThan(3);
  expect(wasted).toEqual(wasted.toSorted((a, b) => b - a));

  await page.getByRole("combobox", { name: "Agent" }).selectOption("Codex");
  expect(await column(page, "Agent")).toEqual(["Codex", "Codex"]);
});

test("no high or medium cause is hidden behind more", async () => {
  const scenarios = `error-loop call-loop provider-auth provider-overloaded hook-blocked hook-failed false-claim-tests
    killed-mid-tool cache-miss corrupt-log secret-in-output subagent-failed mcp-start-failure permission-denied
    output-cutoff empty-response concurrent-resume resume-rejected huge-output`;
  const home = homeWith(...scenarios.split(/\s+/).map((name) => `claude-code/${name}`));
  const { findings } = await json(home, ["diagnose", "--all"]);
  const titles = (list) => [...new Set(list.map(({ severity, title }) => `${severity} ${title}`))].sort();
  const page = await open(home, ["--all"]);
  const shown = async () =>
    [
      ...new Set(
        (await page.locator("summary").allInnerTexts()).map((text) => text.split("\n", 2).join(" ").split(": ")[0]),
      ),
    ].sort();
  const serious = titles(findings.filter(({ severity }) => severity !== "low"));
  expect(serious.length).toBeGreaterThan(10);
  expect(await shown()).toEqual(serious);
  await page.getByRole("button", { name: /more causes? of low severity/ }).click();
  await settled(page);
  await page.reload();
  expect(await shown()).toEqual(titles(findings));
});

test("Reload and Back keep the filters, the order, the page and the open session", async () => {
  const page = await open(fleet(300), ["--all"]);
  const state = async () => [
    await status(page),
    await column(page, "Session"),
    await page.getByRole("searchbox").inputValue(),
    await page.locator("details[open]").count(),
  ];
  await page.locator("summary").first().click();
  await page.getByRole("searchbox").fill("sonnet");
  await press(page, "Started");
  await press(page, "Next");
  await settled(page);
  const before = await state();
  expect(before).toEqual(["26–50 of 100 sessions", expect.anything(), "sonnet", 1]);
  await page.reload();
  expect(await state()).toEqual(before);

  const row = rows(page)
    .filter({ hasText: /medium|high/ })
    .last();
  await row.scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  await row.click();
  const title = await page.locator("h1").innerText();
  await settled(page);
  await page.reload();
  expect([title, await page.locator("h1").innerText()]).toEqual([
    expect.stringContaining("claim is contradicted"),
    title,
  ]);
  await page.goBack();
  await frames(page);
  expect(await state()).toEqual(before);
  expect(await page.evaluate(() => scrollY)).toBe(scrolled);
});
