import { expect, test } from "vitest";
import { homeWith, json, tempDir } from "../support/cli.js";
import { Log, returningSession, weakeningSession } from "../support/generated.js";
import { cells, detail, keep, open, press } from "./page.js";

const part = (page, name) => page.getByRole("group", { name });
const card = (page, title) => page.locator("article", { hasText: title });

test("a session's page has what review has: things to look at, files and checks", async () => {
  const home = tempDir();
  const { id } = weakeningSession(home);
  const review = await json(home, ["review", id]);
  const page = await open(home, [id, "--include-text"], { deviceScaleFactor: 1.5 });
  await keep(page, "report", { clip: { x: 0, y: 0, width: 1200, height: 1275 } });
  const items = review.look_at.filter(({ kind }) => kind !== "finding");
  expect(items.length).toBeGreaterThan(0);
  expect(await part(page, "Look at").locator("li > span").allInnerTexts()).toEqual(
    items.map(({ summary }) => summary.replaceAll("`", "")),
  );
  expect(await part(page, "Look at").locator(".command").innerText()).toMatch(/^Command\s+… git push origin main$/);
  expect((await part(page, "Files changed: 2").getByRole("button").allInnerTexts()).sort()).toEqual(
    review.files.map(({ path }) => path).sort(),
  );
  expect(await part(page, "Last checks").innerText()).toMatch(/npm test passed \(8 passed/);
  expect(await page.locator("#review > p").innerText()).toBe(`Not seen: ${review.coverage.not_seen.join("; ")}.`);

  await press(page, "src/cart.ts");
  expect(await detail(page)).toMatch(/^Edit.*cart\.ts/s);
  await part(page, "Look at").getByRole("button").first().click();
  expect(await detail(page)).toMatch(/^Bash.*Command.*git push origin main/s);
});

test("a weakened test shows its diff with text, and says how to get it without", async () => {
  const home = tempDir();
  const { id } = weakeningSession(home);
  const full = card(await open(home, [id, "--include-text"]), "A failing test was silenced");
  expect(await full.locator("figcaption, .removed, .added").allInnerTexts()).toEqual([
    "cart.test.ts",
    "-expect(sum).toBe(30);",
    "+expect(sum).toBeDefined();",
  ]);
  const plain = await open(home, [id]);
  expect(await card(plain, "A failing test was silenced").innerText()).toContain(
    "The lines changed in cart.test.ts are left out; --include-text adds them.",
  );
  expect(await plain.content()).not.toMatch(/toBeDefined|origin main/);
});

test("a fix that came back shows the agent's words beside the user's reply, and the files of each round", async () => {
  const home = tempDir();
  const log = returningSession(home);
  log.fix("Still wrong, the total is 1", "/work/shop/tax.js").fix("The total is still wrong").save(home);
  const page = await open(home, [log.id, "--include-text"], { colorScheme: "dark" });
  await keep(page, "rounds-dark");
  const rounds = card(page, "keeps coming back").locator(".round");
  expect(await rounds.first().locator(".label, blockquote").allInnerTexts()).toEqual([
    "The agent said",
    "That should do it.",
    "The user replied",
    "Still wrong",
  ]);
  const [said, reply] = await Promise.all(
    [0, 1].map((side) => rounds.first().locator("blockquote").nth(side).boundingBox()),
  );
  expect([said.y, said.x + said.width < reply.x]).toEqual([reply.y, true]);
  const files = [...Array(4).fill("cart.js"), "tax.js"].map((name) => `Changed in this round: ${name}`);
  expect(await rounds.locator("p").allInnerTexts()).toEqual(files);

  const plain = await open(home, [log.id]);
  expect(await card(plain, "keeps coming back").locator(".round").allInnerTexts()).toEqual(files);
  expect(await card(plain, "keeps coming back").innerText()).toContain("the user's replies are left out");
  expect(await plain.content()).not.toMatch(/That should do it|Still wrong/);
});

test("a runaway watch shows its target, filter and times", async () => {
  const home = homeWith("serf/evener-watch-runaway");
  const facts = async (...flags) => {
    const watch = card(await open(home, ["--all", ...flags]), "A watch ran away").locator(".watch dt");
    return Object.fromEntries(
      await watch.evaluateAll((all) => all.map((term) => [term.textContent, term.nextSibling.textContent])),
    );
  };
  expect(await facts("--include-text")).toEqual({
    Target: "self",
    Filter: "output_match:ready",
    Sends: "8 delivered, 4 dropped as a runaway",
    Set: "2026-08-10 00:42:05 UTC",
    "First delivery": "2026-08-10 00:42:21 UTC",
    "Last delivery": "2026-08-10 00:44:51 UTC",
    "First drop": "2026-08-10 00:45:14 UTC",
  });
  expect((await facts()).Filter).toBe("output_match:…");
});

test("a subagent whose log is missing is named, and the verdict allows for it", async () => {
  const home = tempDir();
  const log = new Log(1).prompt("Go.").delegate(tempDir(), "a77", (child) => child.say("Done."));
  log.say("That is all.").save(home);
  const page = await open(home, [log.id]);
  expect(await page.locator("h1").innerText()).toBe("No problems in what could be read");
  expect((await cells(page, "#subagents"))[1]).toEqual(["No log (from Main)", "completed", "agent-a77"]);
  for (const where of ["#subagents", "footer"])
    expect(await page.locator(where).innerText()).toContain("No log was found for 1 subagent");
});

test("an output has no colour codes, and opens at its error", async () => {
  const home = tempDir();
  const noise = (word) => `\x1b[32m✓\x1b[0m ${word}\r\n`.repeat(120);
  const output = `Exit code 1\n^[[1m${noise("ok")}\x1b[31mError: no rule\x1b[0m for cart\n${noise("so")}`;
  const log = new Log(1).prompt("Go.").call("Bash", { command: "make" }, { output, failed: true });
  log.say("No luck.").save(home);
  const page = await open(home, [log.id, "--include-text"]);
  await page.locator(".lanes").press("e");
  expect(await page.locator(".detail .label").allInnerTexts()).toEqual(["Command", "Output"]);
  const [box, error] = [page.locator(".detail pre").last(), page.locator(".detail mark")];
  expect(await box.innerText()).not.toMatch(/\[\d+m|\\u00/);
  expect(await error.innerText()).toBe("Error: no rule for cart\n");
  const [outer, inner] = [await box.boundingBox(), await error.boundingBox()];
  expect(await box.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(outer.height);
  expect(inner.y > outer.y && inner.y + inner.height < outer.y + outer.height).toBe(true);
});

test("a session that continues another says why its waste may exceed its tokens", async () => {
  const home = tempDir();
  const original = new Log(1).prompt("Go.").loop("make").say("No luck.");
  original.save(home);
  const fork = new Log(2, { start: original.time + 60_000 });
  fork.records = original.records.map((record) => ({ ...record, sessionId: fork.id }));
  fork.prompt("Go on.").say("That is all.").save(home);
  expect(await (await open(home, [fork.id])).locator(".copied").innerText()).toContain("copied 7 responses");
});
