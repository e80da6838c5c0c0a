import { expect, test } from "vitest";
import { homeWith, json, run, tempDir } from "../support/cli.js";
import { Log, returningSession, troubledSession } from "../support/generated.js";
import { detail, fleet, keep, open, painted, press } from "./page.js";

const rows = (page) => page.locator("#sessions tbody tr");
const column = (page, heading) => page.locator(`#sessions [data-heading="${heading}"]`).allInnerTexts();
const status = (page) => page.locator("#sessions [role=status]").innerText();

test("5,000 sessions are grouped by cause, and can be sorted, filtered and paged", async () => {
  const page = await open(fleet(5000), ["--all"]);
  console.log("5,000 sessions: first drawn after", await page.evaluate(() => Math.round(performance.now())), "ms");
  await keep(page, "fleet");
  const firstRow = () => page.locator("#sessions tbody tr").first().innerText();
  expect(await page.locator("h1").innerText()).toMatch(/^\d+ problems in 500 of 5,000 sessions$/);
  expect(await page.locator("*").count()).toBeLessThan(2000);
  expect(await painted(page, "#trends", "error")).toBeGreaterThan(20);

  await page.getByRole("button", { name: "Started" }).click();
  expect(await firstRow()).toContain("2026-03-29");
  await page.getByRole("button", { name: "Started" }).click();
  expect(await firstRow()).toContain("2026-03-01");
  await page.getByRole("searchbox").fill("HAIKU project-3");
  await page.getByRole("button", { name: "Next" }).click();
  expect(await status(page)).toBe("26–50 of 238 matches");
  await press(page, "Clear the filter");
  await page.locator("summary", { hasText: "claim" }).first().press("Enter");
  await page.getByRole("button", { name: "List its sessions" }).click();
  expect(await status(page)).toBe("1–15 of 15 matches");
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

test("each session's page has the findings that diagnose has for it", async () => {
  const home = mixedHome();
  const { findings, sessions } = await json(home, ["diagnose", "--all"]);
  const page = await open(home, ["--all"]);
  for (const { ref } of sessions.filter(({ parent }) => !parent)) {
    const own = findings.filter(({ evidence }) => evidence.sessionRefs.includes(ref));
    await page.getByRole("searchbox").fill(ref);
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
  await page
    .locator("#sessions")
    .getByRole("button", { name: /^Severity/ })
    .click();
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
