import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { json, tempDir } from "../support/cli.js";
import { Log } from "../support/generated.js";
import { launch } from "./chromium.js";

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
export const DAY_MS = 86_400_000;

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** Opens a new report. The test fails if the page logs an error or asks for anything but itself. */
export async function open(home, args, options = {}) {
  const url = pathToFileURL((await json(home, ["report", ...args, "--out", "report.html"])).path).href;
  return visit(url, options);
}

/** Opens an address in a browser that has never seen it, as the receiver of a link does. */
export async function visit(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, offline: true, ...options });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => request.url() !== url.split("#")[0] && complaints.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  await frames(page);
  return Object.assign(page, { complaints });
}

export const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
export const detail = (page) => page.locator(".detail").innerText();

export async function keep(page, name, options) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true, ...options });
}

/** How many pixels of a chart have one of the theme's colours. */
export async function painted(page, selector, tone) {
  await frames(page);
  return page.locator(`${selector} canvas`).evaluate((canvas, name) => {
    const wanted = Number.parseInt(getComputedStyle(document.body).getPropertyValue(`--${name}`).trim().slice(1), 16);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      count += (data[at] << 16) + (data[at + 1] << 8) + data[at + 2] === wanted;
    return count;
  }, tone);
}

export function fleet(size) {
  const home = tempDir();
  for (let number = 1; number <= size; number++) {
    const day = (number * number) % 29;
    const model = ["claude-sonnet-4-5", "claude-opus-4-1", "claude-haiku-4-5"][number % 3];
    const fields = {
      start: Date.UTC(2026, 2, 1) + day * DAY_MS + number * 9000,
      model,
      version: day > 19 ? "2.1.41" : "2.1.40",
    };
    const log = new Log(number, { ...fields, cwd: `/work/project-${number % 7}` }).prompt("Go.").read(number % 3);
    if (number % 10 === 0) log.loop(`make target-${number % 30}`);
    if (number % 50 === 0) log.loop("npm test", 1);
    log.say(number % 50 === 0 ? "All tests pass." : "That is all.").save(home);
  }
  return home;
}

/** The page writes its address from a timer of 120 ms. One that is set later and is longer fires after it. */
export async function settled(page) {
  await frames(page);
  await page.evaluate(() => new Promise((done) => setTimeout(done, 130)));
}

/** The cells of each row of a table. */
export const cells = (page, selector) =>
  page
    .locator(`${selector} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

export const count = (text) => Number(text.replaceAll(",", ""));
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const tile = (page, label) =>
  page.locator(".tiles > div", { has: page.getByText(label, { exact: true }) }).innerText();

/** The seconds of the day at the two ends of the timeline. */
export async function inView(page) {
  await frames(page);
  const times = (await page.locator(".in-view").innerText()).match(/\d\d:\d\d:\d\d/g);
  const [from, to] = times.map(secondsOf);
  return { from, to, span: to - from };
}

export const secondsOf = (time) => time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
