import { expect, test } from "vitest";
import { tempDir } from "../support/cli.js";
import { Log, returningSession, troubledSession } from "../support/generated.js";
import { cells, detail, fleet, frames, inView, open, PHONE, press, settled, visit } from "./page.js";

test("Reload and Back keep the selection and the zoom", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id]);
  const state = async () => [await inView(page), await detail(page)];
  await page.getByRole("heading", { name: "A call keeps failing", level: 3 }).click();
  await press(page, "Zoom in");
  await settled(page);
  const onFinding = await state();
  await page.reload();
  expect(await state()).toEqual(onFinding);

  await press(page, "Subagent 2");
  await press(page, "Next event");
  await settled(page);
  const onDelegate = await state();
  expect(onDelegate).not.toEqual(onFinding);
  await page.goBack();
  expect(await state()).toEqual(onFinding);
  await page.goForward();
  expect(await state()).toEqual(onDelegate);

  await page.evaluate(() => location.assign("#mark=99_x&zoom=9e99_-1&finding=none&spot=7"));
  await frames(page);
  expect(await detail(page)).toMatch(/^Drag to zoom/);
});

const isDark = (page) => page.evaluate(() => document.body.classList.contains("dark"));
const topOf = async (page, selector) => Math.round((await page.locator(selector).boundingBox()).y);

async function scrollInto(page, selector, pixels) {
  await page
    .locator(selector)
    .evaluate((element, below) => scrollBy(0, element.getBoundingClientRect().top + below), pixels);
  await settled(page);
}

test("Reload, Back and a link keep the filter, the orders, open lists, the theme and the place in view", async () => {
  const page = await open(fleet(300), ["--all"]);
  const state = async (one) => {
    await frames(one);
    return {
      filter: await one.getByRole("searchbox").inputValue(),
      sessions: await cells(one, "#sessions"),
      projects: (await cells(one, "#by-project")).length,
      causes: await one.locator("details").evaluateAll((all) => all.map(({ id, open }) => [id, open])),
      isDark: await isDark(one),
      top: await topOf(one, "#sessions"),
    };
  };
  await page.getByRole("searchbox").fill("sonnet");
  await press(page, "Show 1 more project");
  await page.locator("#causes").getByRole("button", { name: "Times" }).click();
  await page.locator("summary").first().click();
  await press(page, "Started");
  await press(page, "Next");
  await press(page, "Dark theme");
  await scrollInto(page, "#sessions", 40);
  const before = await state(page);
  expect(before).toMatchObject({ filter: "sonnet", projects: 7, isDark: true, top: -40 });
  expect(before.causes.filter(([, isOpen]) => isOpen)).toHaveLength(1);
  expect(await page.locator("#sessions [role=status]").innerText()).toBe("26–50 of 100 matches");

  await page.reload();
  expect(await state(page)).toEqual(before);
  expect(await state(await visit(page.url()))).toEqual(before);
  expect(await topOf(await visit(page.url(), PHONE), "#sessions")).toBeCloseTo(-80, -1);

  await page.locator("#sessions tbody tr").nth(5).click();
  await settled(page);
  await page.reload();
  expect([await page.locator("nav").innerText(), await page.evaluate(() => scrollY)]).toEqual(["← All sessions", 0]);
  await page.goBack();
  expect(await state(page)).toEqual(before);
});

test("Back does not undo a change of theme, and a pasted link brings its own", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id]);
  await press(page, "Subagent 2");
  await press(page, "Dark theme");
  await page.goBack();
  expect(await isDark(page)).toBe(true);
  await page.evaluate(() => location.assign("#theme=light"));
  await frames(page);
  expect(await isDark(page)).toBe(false);
});

test("a session's page keeps its open lists and its place, and another session starts afresh", async () => {
  const home = tempDir();
  const logs = [1, 2].map((number) => new Log(number, { cwd: `/work/shop-${number}` }));
  for (const log of logs) {
    for (let turn = 0; turn < 14; turn++) {
      log
        .prompt("Go on.")
        .call("Edit", { file_path: `${log.fields.cwd}/${turn}.js`, old_string: "a", new_string: "b" });
      log.call("Bash", { command: `python ${turn}.py` }, { output: "bash: python: command not found", failed: true });
      log.say(`I changed ${turn}.js.`);
    }
    log.save(home);
  }
  const page = await open(home, ["--all"]);
  const closed = (one) => one.getByRole("button", { name: /^Show \d+ more|other turns$/ }).allInnerTexts();
  await page.locator("#sessions a").first().click();
  const lists = await closed(page);
  expect(lists).toEqual(expect.arrayContaining(["Show 6 more places", "Show 2 more files", "6 other turns"]));
  for (const name of lists) await page.getByRole("button", { name }).first().click();
  await scrollInto(page, "#review", 25);
  await page.reload();
  await frames(page);
  for (const one of [page, await visit(page.url())])
    expect([await closed(one), await topOf(one, "#review")]).toEqual([[], -25]);

  await press(page, "3.js");
  await page.goBack();
  await frames(page);
  expect([await closed(page), await topOf(page, "#review")]).toEqual([[], -25]);

  await page.getByRole("link", { name: "All sessions" }).click();
  await page.locator("#sessions a").last().click();
  expect(await closed(page)).toEqual(lists);
});

test("stepping through places adds no history, and keeps the focus and the page where they are", async () => {
  const home = tempDir();
  const page = await open(home, [returningSession(home).id, "--include-text"]);
  await page.getByRole("heading", { name: "keeps coming back", level: 3 }).click();
  const standing = () => page.evaluate(() => [history.length, scrollY, document.activeElement.textContent]);
  await page.getByRole("button", { name: "Next place" }).focus();
  const before = await standing();
  for (const place of ["2 of 3", "3 of 3", "1 of 3"]) {
    await page.keyboard.press("Enter");
    await settled(page);
    expect(await detail(page)).toContain(place);
    expect(await standing()).toEqual(before);
  }
  await press(page, "Show all");
  await page.locator(".track", { hasText: "keeps coming back" }).getByRole("button", { name: "3 of 3" }).press("Enter");
  await settled(page);
  expect(await standing()).toEqual([before[0], before[1], "3"]);
});
