import { expect, test } from "vitest";
import { diagnose } from "../../src/commands/diagnose/run.js";
import { currentEnvironment } from "../../src/io/environment.js";
import { envFor, homeWith, json, put, tempDir } from "../support/cli.js";
import { Log } from "../support/generated.js";
import { cells, count, DAY_MS, keep, open, sum, tile } from "./page.js";

const SCENARIOS = `error-loop call-loop provider-auth provider-overloaded hook-blocked hook-failed false-claim-tests
  killed-mid-tool cache-miss corrupt-log secret-in-output subagent-failed mcp-start-failure permission-denied
  output-cutoff empty-response concurrent-resume resume-rejected huge-output`;

/** Many causes. One is in the settings, one has findings of two severities, and one has a part without a price. */
function manyCauses() {
  const home = homeWith(...SCENARIOS.split(/\s+/).map((name) => `claude-code/${name}`));
  put(`${home}/.claude/settings.json`, "{ not json");
  for (const [index, model] of ["claude-opus-4-1", "a-model-of-our-own"].entries()) {
    const log = new Log(index + 1, { model, start: Date.UTC(2026, 2, 9 + index) })
      .fix("The total is wrong")
      .fix("Still wrong");
    if (index === 0) log.fix("Same problem, the total is 0").fix("It is still wrong");
    log.save(home);
  }
  return home;
}

/** `diagnose --brief` prints only the first causes, so this asks the command itself. */
const digestIn = (home) =>
  diagnose({ ...currentEnvironment(), home, cwd: home, vars: envFor(home) }, { all: true, digest: true, cache: false });

/** The severity, headline and figures of each row. */
const shown = (page, selector = "summary") =>
  page.locator(`#causes ${selector}`).evaluateAll((rows) =>
    rows.map((row) => ({
      severity: row.firstChild.textContent,
      headline: row.querySelector("strong").textContent,
      ...Object.fromEntries(
        [...row.querySelectorAll(".figure")].map((cell) => [cell.dataset.heading, cell.textContent]),
      ),
    })),
  );
const dollars = (text) => Number(/\$([\d.]+)/.exec(text)?.[1] ?? 0);
const sortBy = (page, name) => page.locator("#causes .headings").getByRole("button", { name }).click();

test("the causes are those of the digest, in its order, with its sums", async () => {
  const home = manyCauses();
  const { digest, findings, waste } = await digestIn(home);
  const page = await open(home, ["--all"]);
  const serious = digest.causes.filter(({ severity }) => severity !== "low");
  expect(serious.length).toBeGreaterThan(10);
  expect(await shown(page)).toHaveLength(serious.length);
  await page.getByRole("button", { name: /more causes?$/ }).click();
  await keep(page, "causes");

  const rows = await shown(page);
  expect(
    rows.map(({ severity, headline, Times, Sessions }) => [severity, headline, count(Times), count(Sessions) || 0]),
  ).toEqual(
    digest.causes.map(({ severity, title, subject, times, sessions }) => [
      severity,
      subject ? `${title}: ${subject}` : title,
      times,
      sessions,
    ]),
  );
  for (const [index, { waste }] of digest.causes.entries())
    expect(Math.abs(dollars(rows[index].Cost) - (waste.usd ?? waste.priced_usd ?? 0))).toBeLessThanOrEqual(0.01);

  const returning = findings.filter(({ category }) => category === "fix_not_working");
  expect(new Set(returning.map(({ severity }) => severity)).size).toBe(2);
  expect(rows.filter(({ headline }) => headline.includes("keeps coming back"))).toMatchObject([
    { Sessions: "2", Cost: expect.stringMatching(/^\$[\d.]+ or more$/) },
  ]);

  const [total] = await shown(page, ".total");
  expect(count(total.Times)).toBe(sum(rows.map(({ Times }) => count(Times))));
  expect(dollars(total.Cost)).toBeCloseTo(waste.priced_usd, 2);
  expect(await page.locator("#causes").innerText()).toContain(`hold its ${findings.length} findings`);
  const [, all, ...bySeverity] = (await tile(page, "Causes")).split(/\n|, /).map((text) => Number.parseInt(text, 10));
  expect([all, sum(bySeverity)]).toEqual([rows.length, rows.length]);
  expect(await page.locator("h1").innerText()).toMatch(`${serious.length} problems in`);
});

test("with a period, it compares with the period before as the digest does", async () => {
  const home = tempDir();
  const loop = (number, days, command) =>
    new Log(number, { start: Date.now() - days * DAY_MS }).prompt("Go.").loop(command).say("No luck.").save(home);
  loop(1, 10, "make old");
  loop(2, 9, "make both");
  loop(3, 2, "make both");
  loop(4, 1, "cargo build");
  const scope = ["--all", "--since", "7d"];
  const { causes } = await json(home, ["diagnose", "--brief", ...scope]);
  const page = await open(home, scope);
  const trends = (await page.locator("#causes summary small").allInnerTexts()).map((text) => text.split(" · ").at(-1));
  expect(trends).toEqual(causes.map(({ trend }) => trend));
  expect(trends).toEqual(expect.arrayContaining(["new", "recurring"]));
});

test("the causes sort by each figure, and back into the digest's order", async () => {
  const page = await open(manyCauses(), ["--all"]);
  await page.getByRole("button", { name: /more causes?$/ }).click();
  const first = await shown(page);
  for (const [name, value] of [
    ["Cost", dollars],
    ["Times", count],
  ]) {
    await sortBy(page, name);
    const values = (await shown(page)).map((row) => value(row[name]));
    expect(values[0]).toBeGreaterThan(values.at(-1));
    expect(values).toEqual(values.toSorted((a, b) => b - a));
  }
  await sortBy(page, "Times");
  expect((await shown(page))[0].Times).toBe("1");
  await sortBy(page, "Priority");
  expect(await shown(page)).toEqual(first);
});

test("each cause has its advice and its remedy to copy, and a command is labelled as one", async () => {
  const home = manyCauses();
  const { digest, findings } = await digestIn(home);
  const page = await open(home, ["--all"], { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: /more causes?$/ }).click();
  const copied = async (within, name) => {
    await within.getByRole("button", { name }).first().click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  for (const [index, { signatures }] of digest.causes.entries()) {
    const { nextAction, remedy, evidence } = findings.find(({ signature }) => signature === signatures[0]);
    await page.locator("summary").nth(index).click();
    const example = page.locator(`#cause${index} .example`).first();
    expect(await copied(example, "Copy the advice")).toBe(nextAction);
    if (remedy) expect(await copied(example.locator(".remedy"), "Copy")).toBe(remedy.text);
    expect(await example.locator(".command").last().locator(".label, code").allInnerTexts()).toEqual([
      "Command",
      evidence.doctorCommand,
    ]);
  }
  expect(await page.locator(".remedy .label").allInnerTexts()).toContain("Text");
});

test("a cause with milder findings says how many of its times had its severity", async () => {
  const home = manyCauses();
  const { causes } = (await digestIn(home)).digest;
  const index = causes.findIndex(({ category }) => category === "fix_not_working");
  const { times, times_at_severity, severity } = causes[index];
  const notes = await (await open(home, ["--all"])).locator("#causes summary small").allInnerTexts();
  expect(notes[index]).toContain(`${times_at_severity} ${severity} of ${times} times`);
  expect(notes[0]).not.toContain(" times");
});

test("with a filter, the figures and the total are those of a report on the matching sessions", async () => {
  const home = tempDir();
  for (const [index, cwd] of ["/work/shop", "/work/shop", "/work/api", "/work/api", "/work/api"].entries()) {
    const log = new Log(index + 1, { cwd, start: Date.UTC(2026, 2, 9 + index) });
    log.fix("The total is wrong").fix("Still wrong").fix("Same problem, the total is 0").fix("It is still wrong");
    if (cwd === "/work/api") log.prompt("Go.").loop("make").say("No luck.");
    log.save(home);
  }
  const alone = await open(home, ["--workspace", "/work/shop"]);
  const page = await open(home, ["--all"]);
  const [whole] = await shown(page, ".total");
  await page.getByRole("combobox", { name: "Project" }).selectOption("/work/shop");
  expect(await shown(page)).toEqual(await shown(alone));
  expect(await shown(page, ".total")).toEqual(await shown(alone, ".total"));
  expect((await shown(page, ".total"))[0].headline).not.toBe(whole.headline);
  expect(await page.locator("#causes summary").allInnerTexts()).not.toContainEqual(expect.stringContaining("api"));
});

test("causes that read the same are told apart in the filter by their project", async () => {
  const home = tempDir();
  for (const [index, cwd] of ["/work/shop", "/work/api"].entries())
    new Log(index + 1, { cwd, start: Date.UTC(2026, 2, 9 + index) })
      .prompt("Go.")
      .loop("npm test", 1)
      .say("All tests pass.")
      .save(home);
  const options = (await open(home, ["--all"])).getByRole("combobox", { name: "Cause", exact: true }).locator("option");
  expect((await options.allInnerTexts()).slice(1).sort()).toEqual([
    "The assistant's claim is contradicted: the tests pass (api)",
    "The assistant's claim is contradicted: the tests pass (shop)",
  ]);
});

test("a partly priced session keeps the cost that usage gives it, in every place", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.").read(20);
  log.model = "a-model-of-our-own";
  log.say("That is all.").save(home);
  new Log(2).prompt("Go.").read(5).say("That is all.").save(home);
  const least = async (...scope) => `$${(await json(home, ["usage", ...scope])).totals.priced_usd.toFixed(2)} or more`;
  const many = await open(home, ["--all"]);
  expect(await tile(many, "Tokens")).toContain(`${await least("--all")} at list prices`);
  expect((await cells(many, "#sessions")).map((row) => row.at(-1))).toContain(await least(log.id));
  const one = await open(home, [log.id]);
  expect(await tile(one, "Tokens")).toContain(`${await least(log.id)} at list prices`);
  for (const name of ["Tokens by turn", "Tokens by tool"])
    expect(await one.getByRole("group", { name }).locator("tfoot").innerText()).toContain(await least(log.id));
});

test("a cause that was milder in the matching sessions says so", async () => {
  const page = await open(manyCauses(), ["--all"]);
  await page.getByRole("combobox", { name: "Model" }).selectOption("a-model-of-our-own");
  expect(await page.locator("#causes summary", { hasText: "keeps coming back" }).innerText()).toContain(
    "high only in other sessions",
  );
});
