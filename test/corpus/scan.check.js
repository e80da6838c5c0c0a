import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, json, ROOT, run, tempDir } from "../support/cli.js";
import { documentedQueries, query } from "../support/duckdb.js";
import { linesOf, scan } from "../support/scan.js";

test("groups that are scanned apart give the rows of one scan", async () => {
  const home = tempDir();
  const groups = linesOf((await run(home, ["scan", "--groups", FIXTURES])).stdout);
  const parts = [];
  for (const part of [0, 1, 2])
    parts.push(...(await scan(home, [], { input: groups.filter((_, index) => index % 3 === part).join("\n") })));
  const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
  expect(groups.length).toBeGreaterThan(150);
  expect(sorted(parts)).toEqual(sorted(await scan(home, [FIXTURES])));
});

test("the documented queries run, and every column is documented", async () => {
  const home = tempDir();
  const { rows } = await json(home, ["scan", FIXTURES, "--out", "fleet.parquet"]);
  const results = {};
  for (const [name, sql] of Object.entries(documentedQueries())) results[name] = await query(sql, home);
  const total = (name, column) => results[name].reduce((sum, row) => sum + Number(row[column]), 0);
  expect(Object.values(results).map((found) => found.length > 0)).toEqual([true, true, true, true, true]);
  expect(total("What wastes the most", "findings")).toBe(rows.finding);
  expect(total("Findings merged by signature", "root_sessions")).toBe(rows.finding);
  expect(results["What could not be read"]).toHaveLength(rows.error);

  const page = fs.readFileSync(path.join(ROOT, "docs/fleets.md"), "utf8");
  const documented = [...page.matchAll(/^\|[^|]*\| (`[^|]*`) +\| (\w+) +\|/gm)].flatMap(([, names, type]) =>
    names.split(", ").map((name) => `${name.slice(1, -1)} ${type}`),
  );
  const { columns } = await json(home, ["scan", "--schema"]);
  expect(documented.sort()).toEqual(columns.map(({ name, type }) => `${name} ${type}`).sort());
});
