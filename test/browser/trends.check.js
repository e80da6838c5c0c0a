import { expect, test } from "vitest";
import { json, tempDir } from "../support/cli.js";
import { Log } from "../support/generated.js";
import { calm, NO_PYTHON, PYTHON, projectWith } from "../support/remedies.js";
import { cells, count, DAY_MS, frames, keep, open, painted, press, sum, tile } from "./page.js";

const LONG_PATH = "/home/dev/clients/northern-region/backend/services/invoice-reconciliation-service";
const MODELS = ["claude-sonnet-4-5", "claude-opus-4-1"];

/** Adds sessions of five turns in the weeks from 8 December 2025. Each of the first `loops` turns has one trouble. */
function team() {
  const home = tempDir();
  let number = 0;
  const add = (cwd, week, loops, { turns = 5, model = MODELS[0] } = {}) => {
    const start = Date.UTC(2025, 11, 10) + week * 7 * DAY_MS + ++number * 600_000;
    const log = new Log(number, { cwd, model, start });
    for (let turn = 0; turn < turns; turn++) {
      log.prompt(`Question ${turn}.`);
      if (turn < loops) log.loop(["npm test", "make", "cargo build"][turn]);
      log.say("That is all.");
    }
    log.save(home);
  };
  return { home, add };
}

/** One project that gets better, a busier one with a lower rate, one without trouble, and one turn that went wrong. */
function eightWeeks() {
  const { home, add } = team();
  for (let week = 0; week < 8; week++) {
    for (const _ of [1, 2]) add(LONG_PATH, week, week < 4 ? 2 : Number(week === 5));
    for (const model of [...MODELS, ...MODELS])
      add("/work/web/shop", week, Number(week < 4 || (model === MODELS[0] && week === 6)), { model });
    add("/work/app/shop", week, 0);
  }
  add("/work/sketch", 7, 1, { turns: 1 });
  return home;
}

const answers = (page) => page.locator(".answers .value").allInnerTexts();
const rates = async (page, unit) =>
  Object.fromEntries(
    (await cells(page, `#by-${unit}`)).map(([key, rate, troubles, turns]) => [
      key,
      [Number(/[\d.]+/.exec(rate)), count(troubles), count(turns)],
    ]),
  );

test("projects, models and weeks have the rates that usage gives, and add up", async () => {
  const home = eightWeeks();
  const page = await open(home, ["--all"], { deviceScaleFactor: 1.5 });
  await keep(page, "report-many", { clip: { x: 0, y: 0, width: 1200, height: 1592 } });
  await press(page, "Show 2 more weeks");
  for (const unit of ["project", "model", "week"]) {
    const { rows } = await json(home, ["usage", "--all", "--by", unit, "--troubles"]);
    const shown = Object.entries(await rates(page, unit));
    expect(shown).toHaveLength(rows.length);
    for (const { key, troubles_per_100_turns, troubles, turns } of rows)
      expect(shown.find(([name]) => name.endsWith(key))[1]).toEqual([troubles_per_100_turns, troubles, turns]);
  }
  expect(Object.keys(await rates(page, "week"))).toEqual(expect.arrayContaining(["2025-12-29", "2026-01-05"]));
  const sessions = [];
  for (const _ of [1, 2, 3]) {
    sessions.push(...(await cells(page, "#sessions")));
    if (sessions.length < 57) await press(page, "Next");
  }
  const [troubles, turns] = [3, 4].map((column) => sum(sessions.map((row) => count(row[column]))));
  expect(await tile(page, "Troubles per 100 turns")).toContain(`${troubles} in ${turns} turns`);
});

test("it names the project with the highest rate, and one bad turn outranks no real trouble", async () => {
  const page = await open(eightWeeks(), ["--all"]);
  expect(await answers(page)).toEqual(["invoice-reconciliation-service", "Yes"]);
  expect(await page.locator(".answers").innerText()).toMatch(
    /22\.5 troubles per 100 turns \(18 in 80 turns\).*from 2026-01-05.*from 2025-12-08/s,
  );
  expect(await page.locator("#by-project td button").allInnerTexts()).toEqual([
    "invoice-reconciliation-service",
    "web/shop",
    "sketch",
    "app/shop",
  ]);
  const [worst, , thin] = await cells(page, "#by-project");
  expect([worst.at(-1), thin[1]]).toEqual(["better", "few turns100.0"]);
});

test("a project's name is whole wherever it stands", async () => {
  const page = await open(eightWeeks(), ["--all"]);
  await page.getByRole("searchbox").fill("invoice");
  const name = page.locator('#sessions [data-heading="Project"]').first();
  expect(await name.innerText()).toBe("invoice-reconciliation-service");
  expect(await name.evaluate((cell) => cell.scrollWidth - cell.clientWidth)).toBe(0);
  expect(await page.locator("#by-project .path").innerText()).toBe(LONG_PATH);
  expect(await page.locator("#causes summary small").first().innerText()).toContain("invoice-reconciliation-service");
});

test("the rates, the causes and the sessions follow the filter", async () => {
  const page = await open(eightWeeks(), ["--all"]);
  const causes = await page.locator("summary").count();
  await press(page, "web/shop");
  expect(await rates(page, "model")).toEqual({ [MODELS[0]]: [12.5, 10, 80], [MODELS[1]]: [10, 8, 80] });
  expect(await page.locator("summary").count()).toBeLessThan(causes);
  await press(page, MODELS[1]);
  expect(Object.values(await rates(page, "project"))).toEqual([[10, 8, 80]]);
  expect((await rates(page, "week"))["2026-01-19"]).toEqual([0, 0, 10]);
  expect(await page.locator("#sessions [role=status]").innerText()).toBe("1–16 of 16 matches");

  await press(page, "Clear the filter");
  await page.getByRole("searchbox").fill("sketch");
  expect(await answers(page)).toEqual(["Too few turns to tell", "Too few turns to tell"]);
  await page.getByRole("searchbox").fill("no such thing");
  expect(await page.locator("#trends").innerText()).toContain("No session matches.");
});

test.each([
  ["No, they got worse", (week) => (week < 4 ? 0 : 2)],
  ["No clear change", (week, session) => (week === 7 && session === 0 ? 3 : 0)],
])("whether things are getting better: %s", async (verdict, loopsIn) => {
  const { home, add } = team();
  for (let week = 0; week < 8; week++) for (const session of [0, 1]) add("/work/shop", week, loopsIn(week, session));
  expect((await answers(await open(home, ["--all"])))[1]).toBe(verdict);
});

test("an applied remedy is marked on its project and its week, with what came of it", async () => {
  const project = projectWith(NO_PYTHON, NO_PYTHON);
  project.write("CLAUDE.md", `${PYTHON}\n`, 5);
  project.add(calm(25), 2);
  new Log(1).prompt("Hello.").say("Hello.").save(project.home);
  const [{ title, effect }] = (await project.json("diagnose", "--all", "--brief")).remedies;
  const page = await open(project.home, ["--all"], { colorScheme: "dark" });
  await keep(page, "remedy-dark");
  expect(await cells(page, "#remedies")).toEqual([
    [title, "worked", expect.stringContaining("shop"), effect.since.slice(0, 10), "6 in 6 turns, then 0 in 25"],
  ]);
  for (const unit of ["project", "week"])
    expect(await page.locator(`#by-${unit}`).getByText("1 remedy applied").count()).toBe(1);
  expect(await painted(page, "#trends", "good")).toBeGreaterThan(100);

  await page.getByRole("combobox", { name: "Project" }).selectOption("/work/shop");
  await frames(page);
  expect([await page.locator("#remedies").count(), await painted(page, "#trends", "good")]).toEqual([0, 0]);
});

test("the worst project is named with its main cause, and a project without a trend says why", async () => {
  const { home, add } = team();
  for (const loops of [1, 1, 1, 2]) add("/work/shop", 0, loops);
  const page = await open(home, ["--all"]);
  expect(await page.locator(".answers").innerText()).toContain(
    "Its main cause, with 4 of the 5, is “A call keeps failing the same way: npm test”.",
  );
  expect((await cells(page, "#by-project"))[0].at(-1)).toBe("too little to compare");
});

test("an agent's worktrees count with their repository, as they do in usage", async () => {
  const { home, add } = team();
  for (const folder of ["/work/shop", "/work/shop/.claude/worktrees/tax", "/home/dev/.codex/worktrees/09d5/shop"])
    add(folder, 0, 1);
  add("/work/api", 0, 0);
  const page = await open(home, ["--all"]);
  expect(await rates(page, "project")).toEqual({ "shop/work/shop": [20, 3, 15], "api/work/api": [0, 0, 5] });
  await page.getByRole("combobox", { name: "Project" }).selectOption("/work/shop");
  expect(await page.locator("#sessions [role=status]").innerText()).toBe("1–3 of 3 matches");
  await page.getByRole("searchbox").fill("worktrees/tax");
  expect(await page.locator("#sessions [role=status]").innerText()).toBe("1–1 of 1 match");
});
