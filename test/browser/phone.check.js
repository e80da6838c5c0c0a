import { expect, test } from "vitest";
import { tempDir } from "../support/cli.js";
import { troubledSession, weakeningSession } from "../support/generated.js";
import { detail, fleet, inView, keep, open, PHONE } from "./page.js";

test("both views fit a phone, and a tap selects", async () => {
  const home = tempDir();
  const pages = {
    session: await open(home, [troubledSession(home).id], PHONE),
    review: await open(home, [weakeningSession(home).id, "--include-text"], PHONE),
    fleet: await open(fleet(100), ["--all"], PHONE),
  };
  for (const [name, page] of Object.entries(pages)) {
    await keep(page, `${name}-phone`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  }
  await pages.session.locator(".lanes .u-over").tap();
  expect(await detail(pages.session)).toMatch(/Explore 1/);
});

/** Moves each finger along the lanes, from one share of their width to another. */
async function touch(page, ...fingers) {
  const lanes = page.locator(".lanes .u-over");
  await lanes.scrollIntoViewIfNeeded();
  const { x, y, width } = await lanes.boundingBox();
  const input = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => input.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (let step = 0; step <= 8; step++) {
    const points = fingers.map(([from, to], id) => ({
      id,
      x: x + width * (from + ((to - from) * step) / 8),
      y: y + 20,
    }));
    await send(step === 0 ? "touchStart" : "touchMove", points);
  }
  // A finger lifted in motion starts a fling, and the browser takes the next tap for stopping it.
  await page.waitForTimeout(300);
  await send("touchEnd", []);
}

test("a pinch zooms the timeline, a swipe moves it, and buttons of a finger's size page it", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id], PHONE);
  const whole = await inView(page);
  await touch(page, [0.4, 0.1], [0.6, 0.9]);
  const zoomed = await inView(page);
  expect(zoomed.span / whole.span).toBeCloseTo(0.25, 1);
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);

  await touch(page, [0.8, 0.3]);
  const moved = await inView(page);
  expect((moved.from - zoomed.from) / zoomed.span).toBeCloseTo(0.5, 1);
  expect(await detail(page)).toMatch(/^Pinch to zoom/);

  await page.getByRole("button", { name: "Earlier" }).tap();
  await expect.poll(async () => (moved.from - (await inView(page)).from) / moved.span).toBeCloseTo(0.9, 1);
  for (const control of await page.locator("#timeline .controls button").all()) {
    const { width, height } = await control.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  }
});

test("the sessions need no sideways scrolling, and the pager stays in reach", async () => {
  const page = await open(fleet(100), ["--all"], PHONE);
  const rows = page.locator("#sessions tbody tr");
  const isOnScreen = async (element) => {
    const { y, height } = await element.boundingBox();
    return y >= 0 && y + height <= PHONE.viewport.height;
  };
  expect(await page.locator("#sessions .scroll").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await page.getByRole("combobox", { name: "Sort the sessions" }).selectOption("By waste");
  await rows.nth(12).scrollIntoViewIfNeeded();
  const next = page.getByRole("button", { name: "Next" });
  expect(await isOnScreen(next)).toBe(true);
  await next.tap();
  expect([await isOnScreen(rows.first()), await isOnScreen(next)]).toEqual([true, true]);
  await page.getByRole("button", { name: "Previous" }).tap();
  await rows.first().tap();
  expect(await page.locator("h2").allInnerTexts()).toContain("Time and tokens");
});

/** Whether all of an element lies within the screen's width, without any scrolling sideways. */
async function isAcross(element) {
  const box = await element.boundingBox();
  return box !== null && box.width > 0 && box.x >= 0 && box.x + box.width <= PHONE.viewport.width;
}

test("a subagent's outcome is in view", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id, "--include-text"], PHONE);
  const outcomes = await page.locator("#subagents .badge").all();
  expect(await Promise.all(outcomes.map(isAcross))).toEqual([true, true, true]);
});

test("the value that is sorted by is in view, with its name", async () => {
  const page = await open(fleet(100), ["--all"], PHONE);
  for (const [label, row, skipped] of [
    ["Sort the sessions", "#sessions tbody tr", []],
    ["Sort the causes", "#causes summary", ["Severity"]],
  ]) {
    const menu = page.getByRole("combobox", { name: label });
    const headings = await menu.locator("option").evaluateAll((all) => all.map(({ value }) => value).filter(Boolean));
    for (const heading of headings.filter((one) => !skipped.includes(one))) {
      await menu.selectOption(heading);
      const cell = page.locator(row).first().locator(`[data-heading="${heading}"]`);
      const name = await cell.evaluate((one) => one.matches(".figure") && getComputedStyle(one, "::before").content);
      expect([heading, await isAcross(cell), name]).toEqual([heading, true, name && `"${heading} "`]);
    }
  }
});
