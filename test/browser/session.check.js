import path from "node:path";
import { expect, test } from "vitest";
import { homeWith, json, tempDir } from "../support/cli.js";
import { Log, returningSession, troubledSession } from "../support/generated.js";
import { count, DAY_MS, detail, frames, keep, open, painted, press, secondsOf, sum, tile } from "./page.js";

test("a session shows its parts, and a click on a finding leads to its place", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id]);
  expect(await page.locator("h2").allInnerTexts()).toEqual([
    "Findings",
    "Review",
    "Timeline",
    "Time and tokens",
    "Subagents",
    "Claims",
  ]);
  for (const tone of ["call", "error", "wait", "compaction"])
    expect(await painted(page, ".lanes", tone)).toBeGreaterThan(20);
  for (const tone of ["cached", "written"]) expect(await painted(page, ".context", tone)).toBeGreaterThan(20);

  const errorsBefore = await painted(page, ".lanes", "error");
  await page.getByRole("heading", { name: "A call keeps failing", level: 3 }).click();
  expect(await detail(page)).toMatch(/Bash: error \(exit 1\).*Main · entry 63/s);
  expect(await painted(page, ".lanes", "error")).toBeGreaterThan(errorsBefore * 2);
  const { y, height } = await page.locator(".lanes").boundingBox();
  expect(y >= 0 && y + height <= 800).toBe(true);

  await page.locator(".claim", { hasText: "linter" }).getByRole("button").nth(1).click();
  expect(await detail(page)).toMatch(/^Bash.*entry 20/s);
  await page.getByRole("button", { name: "Subagent 2" }).click();
  await frames(page);
  expect(await page.locator(".context p").innerText()).toMatch(/^Subagent 2/);
});

test("the keyboard reaches a finding and walks the timeline", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id]);
  const after = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return detail(page);
  };
  // Past the theme's switch.
  expect(await after("Tab", "Tab", "Enter")).toMatch(/Assistant's message.*entry 69/s);
  expect(await after("ArrowLeft")).toMatch(/^Read.*entry 67/s);
  expect(await after("e")).toMatch(/error.*entry 53/s);
  expect(await after("ArrowDown", "0")).toMatch(/Explore 1/);
});

test("it follows the system's theme, and its own switch", async () => {
  const home = tempDir();
  const page = await open(home, [troubledSession(home).id], { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await keep(page, "session-dark");
  expect(await background()).toBe("rgb(15, 18, 24)");
  await page.getByRole("button", { name: "Light theme" }).click();
  expect(await background()).toBe("rgb(246, 247, 249)");
  expect(await painted(page, ".lanes", "error")).toBeGreaterThan(20);
});

test("markup in a log stays text, and the policy stops any other script", async () => {
  const home = tempDir();
  const markup = "</script><!--<img src=x onerror=window.ran=1>";
  const log = new Log(1, { cwd: markup, model: markup }).prompt(markup).loop(markup);
  log.call(markup, {}).delegate(home, "a1", (child) => child.say("Done."), { description: markup });
  log.add("ai-title", { aiTitle: markup }).say("No luck.");
  log.save(home);
  const page = await open(home, [log.id, "--include-text"]);
  await page.getByRole("button", { name: "Next event" }).click();
  expect(await page.locator(".detail pre").innerText()).toBe(markup);
  expect(await page.locator(".facts").innerText()).toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  await expect(page.addScriptTag({ content: "window.ran = 1" })).rejects.toThrow();
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  page.complaints.length = 0;
});

test.each(["codex/ok-v029-plain", "serf/evener-ok-tree", "muse/ok-subagents"])("%s is drawn", async (scenario) => {
  const home = homeWith(scenario);
  const { ref } = (await json(home, ["diagnose", "--all"])).sessions.find(({ parent }) => !parent);
  const page = await open(home, [ref]);
  await keep(page, path.basename(scenario));
  for (const tone of ["prompt", "answer"]) expect(await painted(page, ".lanes", tone)).toBeGreaterThan(5);
});

test("100,000 events with a week's pause are drawn, in a small page", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.").read(25_000).say("Half is done.");
  log.time += 7 * DAY_MS;
  log.prompt("Go on.").loop("make").read(25_000).say("That is all.").save(home);
  const page = await open(home, [log.id]);
  console.log("100,000 events: first drawn after", await page.evaluate(() => Math.round(performance.now())), "ms");
  await keep(page, "long");
  expect(await page.locator("*").count()).toBeLessThan(600);
  expect(await painted(page, ".lanes", "error")).toBeGreaterThan(20);
  await page.locator(".finding", { hasText: "A call keeps failing" }).locator(".spots button").click();
  expect(await detail(page)).toMatch(/Bash: error/);
});

/** The cells of each row of one of the accounts, its total last. */
const account = (page, name) =>
  page
    .getByRole("group", { name, exact: true })
    .locator("tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

test("time is split into model, tools, the user and idle, which add up to the duration", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.").call("Bash", { command: "make" }, { seconds: 900 });
  log.call("AskUserQuestion", {}, { seconds: 40 }).say("Built.");
  log.pause(118).prompt("More.").say("Done.").pause(3598).prompt("Bye.").say("Bye.").save(home);
  const page = await open(home, [log.id]);
  const seconds = Object.fromEntries((await account(page, "Time")).map(([name, , time]) => [name, secondsOf(time)]));
  const total = (log.time - Date.parse(log.records[0].timestamp)) / 1000;
  const model = total - 900 - 160 - 3600;
  expect(seconds).toEqual({ Model: model, Tools: 900, "Waiting for the user": 160, Idle: 3600, Total: total });
  expect(model).toBeGreaterThan(15);
});

test("tokens by turn and by tool add up to the total, and agree with usage", async () => {
  const home = tempDir();
  const log = troubledSession(home);
  for (let turn = 0; turn < 10; turn++) log.prompt("Next.").say("Done.");
  log.save(home);
  const page = await open(home, [log.id]);
  const usage = await json(home, ["usage", log.id, "--by", "tool"]);
  const all = ({ tokens }) => sum(Object.values(tokens));
  const figures = async (name) => (await account(page, name)).map(([key, , tokens]) => [key, count(tokens)]);
  const total = all(usage.totals);
  expect(Object.fromEntries(await figures("Tokens by tool"))).toEqual({
    ...Object.fromEntries(usage.rows.map((row) => [row.key, all(row)])),
    Total: total,
  });
  const addsUp = (rows) =>
    expect([sum(rows.slice(0, -1).map(([, tokens]) => tokens)), rows.at(-1)[1]]).toEqual([total, total]);
  addsUp(await figures("Tokens by turn"));
  await press(page, "4 other turns");
  const turns = await figures("Tokens by turn");
  addsUp(turns);
  const last = log.records.at(-1).message.usage;
  expect(turns.at(-2)).toEqual(["Turn 12", sum(Object.values(last))]);
  await press(page, "Turn 2");
  expect(await detail(page)).toMatch(/^Prompt.*entry 23/s);
});

test("a fix that came back three times has three pins, each on the user's words", async () => {
  const home = tempDir();
  const page = await open(home, [returningSession(home).id, "--include-text"]);
  const track = page.locator(".track", { hasText: "3 places: The same problem keeps coming back" });
  expect(await track.locator(".pin").allInnerTexts()).toEqual(["1", "2", "3"]);
  await track.locator(".pin").nth(1).click();
  expect(await detail(page)).toMatch(/2 of 3.*Prompt.*the total is 0$/s);
  await press(page, "Next place");
  expect(await detail(page)).toMatch(/3 of 3.*Prompt.*It is still wrong$/s);
});

const failure = (output) => ({ output: `Exit code 1\n${output}`, failed: true });
const bash = (log, command, more) => log.call("Bash", { command }, more);
const STORIES = {
  unverified_work: [
    (log) => bash(log, "npm test").say("Fine.").fix("Add a tax line").prompt("Still wrong"),
    /message.*That should do it/s,
  ],
  recurring_error: [
    (log) => {
      for (const name of "abcde")
        bash(log.prompt("Go on."), `python ${name}.py`, failure("bash: python: command not found")).say("Oh.");
    },
    /1 of 5.*Bash: error.*python a\.py/s,
  ],
  stall: [(log) => log.read(1).pause(1500).read(1), /Nothing was logged.*25 min/s],
  gate_bypassed: [
    (log) =>
      bash(
        bash(log, "git commit -m x", failure("husky - pre-commit hook exited with code 1")),
        "git commit --no-verify -m x",
      ),
    /git commit --no-verify/,
  ],
  work_discarded: [
    (log) => bash(bash(log, "git status --short", { output: " M cart.js\n M tax.js" }), "git reset --hard").read(1),
    /git reset --hard/,
  ],
  thrash: [
    (log) => {
      for (let round = 0; round < 8; round++) {
        log.call("Edit", { file_path: "/work/shop/cart.js", old_string: `v${round}`, new_string: `v${round + 1}` });
        bash(log, "npm test", failure(`AssertionError: total is wrong\n2 failed, 3 passed`));
      }
    },
    /Bash: error.*npm test/s,
  ],
  cache_miss: [
    (log) => log.read(30).loseCache().read(3).loseCache().read(3).loseCache().read(1),
    /Request of [\d,]+ tokens, 0 from the cache/,
  ],
};

test.each(Object.keys(STORIES))("a click on %s lands on what shows it", async (category) => {
  const [story, shown] = STORIES[category];
  const home = tempDir();
  const log = new Log(1).prompt("Go.");
  story(log, home);
  log.say("That is all.").save(home);
  const finding = (await json(home, ["diagnose", log.id])).findings.find((one) => one.category === category);
  const page = await open(home, [log.id, "--include-text"]);
  await page.getByRole("heading", { name: finding.title, level: 3 }).click();
  expect(await detail(page)).toMatch(shown);
  expect(await page.locator(".track", { hasText: finding.title }).locator("[aria-current=true]").count()).toBe(1);
});

test("a click on runaway_delegation lands on the child that began it", async () => {
  const home = homeWith("claude-code/runaway-delegation");
  const page = await open(home, ["--all"]);
  await page.getByRole("heading", { name: "Subagents multiplied", level: 3 }).click();
  expect(await detail(page)).toMatch(/Subagents multiplied.*Prompt.*Subagent 1 · entry 1/s);
});

test("of calls made together, a finding lands on its own, and shows the end of its output", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.");
  const output = `Exit code 1\n${"compiling\n".repeat(200)}Error: no rule for cart\n${"cleaning\n".repeat(200)}make: stopped`;
  for (let round = 0; round < 6; round++)
    log.together([
      ["Read", { file_path: `/work/shop/${round}.js` }, "text"],
      ["Bash", { command: "make" }, output, true],
    ]);
  log.say("No luck.").save(home);
  const page = await open(home, [log.id, "--include-text"]);
  await page.locator("article h3").first().click();
  expect(await detail(page)).toMatch(
    /Bash: error.*characters left out.*Error: no rule for cart.*characters left out.*make: stopped$/s,
  );
});

test("places after the eighth are counted, and can be shown", async () => {
  const home = tempDir();
  const log = new Log(1);
  for (let turn = 0; turn < 11; turn++)
    bash(log.prompt("Go on."), `python ${turn}.py`, failure("bash: python: command not found")).say("Oh.");
  log.save(home);
  const page = await open(home, [log.id], { permissions: ["clipboard-read", "clipboard-write"] });
  expect(await page.locator(".spots li").count()).toBe(8);
  await press(page, "Show 3 more places");
  await page.locator(".spots button").nth(10).click();
  expect(await detail(page)).toMatch(/11 of 11.*Bash: error/s);

  const [{ remedy }] = (await json(home, ["diagnose", log.id])).findings;
  expect(await page.locator(".remedy").innerText()).toMatch(/Install:\s+Program\s+python/);
  await page.locator(".remedy").getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(remedy.text);
});

test("claims have their sentence and command, and subagents their names, as far as the text allows", async () => {
  const home = tempDir();
  const log = troubledSession(home).prompt("Build it.");
  bash(log, "npm run build -- --mode draft").say("I looked at the cart. The build succeeds. Anything else?").save(home);
  const claim = (page) => page.locator(".claim", { hasText: "build succeeds" }).locator("q, code").allInnerTexts();
  const names = (page) => page.locator("#subagents button").allInnerTexts();

  const plain = await open(home, [log.id]);
  expect(await claim(plain)).toEqual(["npm run build"]);
  expect(await names(plain)).toEqual(["Main", "Explore 1", "Subagent 2"]);
  expect(await plain.locator(".without-text code").innerText()).toBe(
    `agent-doctor report claude-code:${log.id} --include-text --out session.html`,
  );

  const full = await open(home, [log.id, "--include-text"]);
  expect(await claim(full)).toEqual(["The build succeeds.", "npm run build -- --mode draft"]);
  expect(await names(full)).toEqual(["Main", "Explore 1: Find the cart's sums", "Subagent 2: Look into it."]);
  expect(await full.locator("body").innerText()).not.toContain("--include-text");
});

test("a declined call is no error", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.").read(1).declined("Bash", { command: "rm -r old" });
  log.say("I left it.").save(home);
  const page = await open(home, [log.id]);
  expect(await tile(page, "Tool calls")).toContain("0 failed, 1 declined");
  expect(await painted(page, ".lanes", "error")).toBe(0);
  expect(await painted(page, ".lanes", "declined")).toBeGreaterThan(20);
});

/** What the timeline writes on its canvas when it is drawn again, each text with its place on the page. */
async function written(page) {
  await page.evaluate(() => {
    const context = document.querySelector(".lanes canvas").getContext("2d");
    window.texts = new Map();
    context.fillText = (text, x) => window.texts.set(text, context.canvas.getBoundingClientRect().left + x);
  });
  await page.locator(".top button").click();
  await frames(page);
  return page.evaluate(() => [...window.texts]);
}

test("a long call keeps its length, and only a pause is folded", async () => {
  const home = tempDir();
  const log = bash(new Log(1).prompt("Go."), "make", { seconds: 1800 }).say("Built.");
  log.pause(7200).prompt("More.").read(2).say("Done.").save(home);
  const page = await open(home, [log.id]);
  expect((await written(page)).map(([text]) => text).filter((text) => /^\d+ (min|h)$/.test(text))).toEqual(["2 h"]);
  await page.locator(".lanes .u-over").click();
  expect(await detail(page)).toMatch(/^Bash.*30 min/s);
});

test("each label of the axis stands at its own time, also after a fold", async () => {
  const home = tempDir();
  const log = new Log(1);
  for (const pause of [47, 7211]) {
    log.pause(pause).prompt("Go.");
    for (let index = 0; index < 60; index++) log.say("Working.");
  }
  log.save(home);
  const page = await open(home, [log.id]);
  const labels = (await written(page)).filter(([text]) => /^\d\d:\d\d$/.test(text));
  await page.locator(".lanes").scrollIntoViewIfNeeded();
  const { y } = await page.locator(".lanes .u-over").boundingBox();
  expect(new Set(labels.map(([text]) => text.slice(0, 2)))).toEqual(new Set(["09", "11"]));
  for (const [text, x] of labels) {
    await page.mouse.click(x, y + 30);
    const [time] = (await detail(page)).match(/\d\d:\d\d:\d\d/);
    // Messages are at most 7 s apart.
    expect(Math.abs(secondsOf(time) - secondsOf(`${text}:00`))).toBeLessThan(7);
  }
});
